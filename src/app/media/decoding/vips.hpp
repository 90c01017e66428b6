// vips.hpp: libvips initialization and shared operations.
#pragma once
#include <string>
#include <string_view>
#define VIPS_DISABLE_COMPAT  // The compatibility header defines a macro called Rect.
#include <vips/vips8>

#include "likeness/image.hpp"

namespace likeness {

/// Call before any other use of libvips. Thread-safe and idempotent.
void start_vips();

/// Loads a libvips module, such as "heif", unless `operation` is registered. Returns whether it is
/// registered afterwards.
[[nodiscard]] bool load_vips_module(std::string_view module, const char* operation);

/// The address of a function in a libvips module or in the libraries that it links. Throws Error
/// if there is none.
[[nodiscard]] void* find_module_symbol(std::string_view module, const char* name);

/// A function of libheif or libjxl. Linking them would load their codecs at every start.
#define LIKENESS_MODULE_FUNCTION(module, function) \
  reinterpret_cast<decltype(&(function))>(find_module_symbol(module, #function))

/// Clears libvips' error buffer and returns its first message.
[[nodiscard]] std::string take_vips_message();

/// Resamples to `size`, without premultiplying alpha.
[[nodiscard]] vips::VImage resize_image(const vips::VImage& image, Size size);

/// Premultiplied floats back to straight 8-bit RGBA.
[[nodiscard]] vips::VImage unpremultiply(const vips::VImage& image);

/// Evaluates 8-bit `image` into `pixels`, which must have its size in bytes.
void compute_into(const vips::VImage& image, void* pixels);

}  // namespace likeness
