// limits.hpp: the largest jobs that the library accepts.
#pragma once

namespace likeness::limits {

inline constexpr int working_size = 8192;  ///< Longer side of a target, in pixels.
inline constexpr int output_size = 32768;  ///< Longer side of an exported raster.
inline constexpr int shapes = 100'000;     ///< Over all stages.
inline constexpr int stages = 64;
inline constexpr int vertices = 8;  ///< Of a polygon.
inline constexpr int palette = 4096;
inline constexpr int population = 65'536;
inline constexpr int mutation_scale = 100;
inline constexpr int refine_steps = 10'000;
inline constexpr int instalments = 10'000;
inline constexpr int threads = 4096;
inline constexpr int kernel_size = 63;     ///< Either side of a convolution kernel.
inline constexpr float coordinate = 1e6F;  ///< Magnitude of any number in a shape's geometry.

}  // namespace likeness::limits
