// geometrize.hpp: the internals of the Geometrize reader and writer.
#pragma once
#include <array>
#include <cstddef>
#include <optional>

#include "engine/geometry/shape_traits.hpp"
#include "likeness/geometrize.hpp"

namespace likeness {

inline constexpr std::size_t max_geometrize_bytes = 32UZ << 20;

/// Whether `text`, which need not be valid JSON, looks like a Geometrize file and not a genome: a
/// top-level array, or an object whose `shapes` have `type` and `data`.
[[nodiscard]] bool is_geometrize(std::string_view text);

/// The JSON fields that all dialects have in common.
struct GeometrizeEntry {
  float type = 0;
  std::vector<float> data;
  std::array<float, 4> color{};  ///< RGBA, each from 0 to 255.
  bool has_positive_score = false;
};

struct GeometrizeEntries {
  std::vector<GeometrizeEntry> entries;  ///< Never empty.
  std::optional<Size> declared_size;  ///< From top-level keys, which some Forza generators write.
  bool is_bare_array = false;
};

/// Uses bounded memory for any `text`. Throws UsageError.
[[nodiscard]] GeometrizeEntries parse_entries(std::string_view text);
[[noreturn]] void throw_entry_error(std::size_t index, std::string_view message);

/// The RMSE of premultiplied RGBA, on a scale of 0 to 1, after the background and after each shape.
/// A null `target` means the genome's own rendering.
[[nodiscard]] std::vector<double> compute_scores(const Genome& genome, const Image* target);

/// In canvas pixels, not clipped.
[[nodiscard]] inline engine::Box<float> compute_bounds(const Shape& shape) {
  return engine::dispatch_shape_kind(shape, [&](auto traits) {
    return traits.make_geometry(shape.geometry.data()).compute_bounds();
  });
}

}  // namespace likeness
