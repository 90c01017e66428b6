#include "app/media/decoding/svg_input.hpp"

#include <fmt/core.h>
#include <librsvg/rsvg.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "app/media/decoding/tags/image_tags.hpp"
#include "engine/core/owned.hpp"

namespace likeness {
namespace {

using SvgHandle = Owned<RsvgHandle, g_object_unref>;

[[noreturn]] void throw_svg_error(GError* error) {
  const Owned<GError, g_error_free> owner(error);
  throw UnsupportedImage(
      fmt::format("invalid SVG ({})", error != nullptr ? g_strstrip(error->message) : "no detail"));
}

SvgHandle parse_svg(std::string_view document) {
  GError* error = nullptr;
  SvgHandle handle(rsvg_handle_new_from_data(reinterpret_cast<const guint8*>(document.data()),
                                             document.size(), &error));
  if (!handle) throw_svg_error(error);
  rsvg_handle_set_dpi(handle.get(), 96);  // CSS defines an inch as 96 px; libvips' loader uses 72.
  return handle;
}

RsvgRectangle get_viewport(RsvgHandle* handle) {
  RsvgRectangle viewport{};
  if (rsvg_handle_get_intrinsic_size_in_pixels(handle, &viewport.width, &viewport.height) != 0) {
    return viewport;
  }
  gboolean has_view_box = 0;
  RsvgRectangle box{};
  rsvg_handle_get_intrinsic_dimensions(handle, nullptr, nullptr, nullptr, nullptr, &has_view_box,
                                       &box);
  if (has_view_box != 0) return {0, 0, box.width, box.height};
  constexpr RsvgRectangle css_default{0, 0, 300, 150};
  rsvg_handle_get_geometry_for_layer(handle, nullptr, &css_default, &box, nullptr, nullptr);
  return {0, 0, box.x + box.width, box.y + box.height};
}

}  // namespace

Size measure_svg(std::string_view document) {
  const RsvgRectangle viewport = get_viewport(parse_svg(document).get());
  const bool has_area = viewport.width > 0 && viewport.height > 0;
  if (!has_area) {
    throw UnsupportedImage("the SVG has no width, height, viewBox or content");
  }
  // Rounding a small size, such as a viewBox of 1.5 x 1, would change the aspect ratio.
  const bool is_integral = viewport.width == std::round(viewport.width) &&
                           viewport.height == std::round(viewport.height);
  const double longer_side = std::max(viewport.width, viewport.height);
  const double scale = is_integral || longer_side >= 64 ? 1 : 512 / longer_side;
  const auto round_side = [scale](double side) {
    return static_cast<int>(std::clamp(std::round(side * scale), 1.0, 1e9));
  };
  return {round_side(viewport.width), round_side(viewport.height)};
}

Image rasterize_svg(std::string_view document, Size size) {
  const SvgHandle handle = parse_svg(document);
  const RsvgRectangle viewport = get_viewport(handle.get());
  Image image(size, {0, 0, 0, 0});
  const Owned<cairo_surface_t, cairo_surface_destroy> surface(cairo_image_surface_create_for_data(
      reinterpret_cast<unsigned char*>(image.pixels.data()), CAIRO_FORMAT_ARGB32, size.width,
      size.height, size.width * 4));
  if (cairo_surface_status(surface.get()) != CAIRO_STATUS_SUCCESS) {
    throw UnsupportedImage(fmt::format("an SVG cannot be rasterized at {}x{}; the limit is 32767",
                                       size.width, size.height));
  }
  const Owned<cairo_t, cairo_destroy> context(cairo_create(surface.get()));
  cairo_scale(context.get(), size.width / viewport.width, size.height / viewport.height);
  GError* error = nullptr;
  if (rsvg_handle_render_document(handle.get(), context.get(), &viewport, &error) == 0) {
    throw_svg_error(error);
  }
  cairo_surface_flush(surface.get());
  // Cairo's pixels are premultiplied ARGB words.
  for (Color& pixel : image.pixels) {
    const auto argb = std::bit_cast<std::uint32_t>(pixel);
    const std::uint32_t alpha = argb >> 24;
    const auto get_channel = [&](int shift) {
      return static_cast<std::uint8_t>(((argb >> shift & 255) * 255 + alpha / 2) / alpha);
    };
    if (alpha == 0) continue;
    pixel = {get_channel(16), get_channel(8), get_channel(0), static_cast<std::uint8_t>(alpha)};
  }
  return image;
}

}  // namespace likeness
