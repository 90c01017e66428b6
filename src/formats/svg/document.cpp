#include "formats/svg/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>

#include "formats/svg/markup.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace svg {
namespace {

constexpr std::string_view round_cap_attribute = R"( stroke-linecap="round")";

bool is_stroke(const Shape& shape) { return !is_filled(shape.kind); }

/// Short hex colours and integer geometry identify a placeholder, which is optimized for size and
/// not for editors.
bool is_placeholder(std::span<const Shape> shapes) {
  return std::ranges::all_of(shapes, [](const Shape& shape) {
    return has_short_hex(shape.color) &&
           std::ranges::all_of(shape.geometry, [](float x) { return x == std::round(x); });
  });
}

PaintSyntax select_paint_syntax(std::span<const Shape> shapes) {
  if (is_placeholder(shapes)) return PaintSyntax::short_hex;
  const bool has_uniform_alpha = std::ranges::all_of(
      shapes, [&](const Shape& shape) { return shape.color.a == shapes[0].color.a; });
  return has_uniform_alpha && shapes[0].color.a != 255 ? PaintSyntax::inherited
                                                       : PaintSyntax::portable;
}

std::string make_group(std::string_view attributes, const std::string& markup) {
  return attributes.empty() ? markup : fmt::format("<g{}>{}</g>", attributes, markup);
}

Size get_output_size(const Genome& genome, const SvgStyle& style) {
  const Size size = style.size.value_or(genome.picture);
  if (size.width <= 0 || size.height <= 0) {
    throw UsageError(
        fmt::format("style.size is {}x{}; both sides must be at least 1", size.width, size.height));
  }
  return size;
}

/// `view_box` is the width and the height. The default `preserveAspectRatio` never distorts.
std::string make_root(Size size, std::string_view view_box, std::string_view content) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {}">{}</svg>)",
      size.width, size.height, view_box, content);
}

std::string format_size(Size size) { return fmt::format("{} {}", size.width, size.height); }

/// The canvas, extended along one axis to the aspect ratio of `size`, so that the clip leaves no
/// transparent edge. Has the fewest decimals that are accurate to 0.04 output pixels.
std::string extend_view_box(Size canvas, Size size) {
  const double scale = std::min(1.0 * size.width / canvas.width, 1.0 * size.height / canvas.height);
  const auto format_side = [&](int pixels) {
    const double side = pixels / scale;
    const auto get_rounding_error = [&](int decimals) {
      const double factor = std::pow(10.0, decimals);
      return std::abs(std::round(side * factor) / factor - side) * scale;
    };
    int decimals = 1;
    while (get_rounding_error(decimals) > 0.04) ++decimals;
    return format_number(side, decimals);
  };
  return format_side(size.width) + ' ' + format_side(size.height);
}

std::string make_scale_attribute(Size canvas, Size view_size) {
  return fmt::format(R"x( transform="scale({} {})")x",
                     format_number(1.0 * view_size.width / canvas.width, 6),
                     format_number(1.0 * view_size.height / canvas.height, 6));
}

/// SVGs inlined in one page share a namespace of ids, so each id is a hash of its document. The
/// length is fixed, since a placeholder's byte count must not depend on the hash.
std::string make_id(std::string_view content, const Genome& genome, const SvgStyle& style) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::size_t hash = std::hash<std::string>{}(
      fmt::format("{} {} {} {}", format_size(genome.canvas),
                  format_size(get_output_size(genome, style)), style.blur, content));
  std::string id(5, ' ');
  for (char& letter : id) {
    letter = letters[hash % letters.size()];
    hash /= letters.size();
  }
  return id;
}

/// Viewers differ on how a blur samples outside the image. So its input is clipped, and an opaque
/// image's alpha is reset to 1, which preserves the edge colours.
std::string apply_blur(std::string_view content, std::string_view id, Size view_size,
                       Color background) {
  const bool opaque = background.a == 255;
  constexpr std::string_view opaque_alpha_filter =
      R"(<feColorMatrix values="1 0 0 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 0 1"/>)";
  // The default region follows the content's bounding box, which may not cover the canvas.
  constexpr std::string_view viewport_region = R"( filterUnits="userSpaceOnUse")";
  // By default a filter works in linear RGB, which causes banding.
  return fmt::format(R"(<filter id="{0}"{1} color-interpolation-filters="sRGB">)"
                     R"(<feGaussianBlur stdDeviation="{2}"/>{3}</filter>)"
                     R"x(<g filter="url(#{0})">{4}</g>)x",
                     id, opaque ? "" : viewport_region,
                     format_number(blur_fraction * view_size.longer_side()),
                     opaque ? opaque_alpha_filter : "", content);
}

/// Without a clip, shapes that overhang the canvas show wherever the viewport is wider or taller.
struct ClipPath {
  std::string id;
  Size size;

  [[nodiscard]] std::string get_attribute() const {
    return fmt::format(R"x( clip-path="url(#{})")x", id);
  }
  [[nodiscard]] std::string get_definition() const {
    return fmt::format(R"(<defs><clipPath id="{}"><path d="M0 0H{}V{}H0z"/></clipPath></defs>)", id,
                       size.width, size.height);
  }
};

/// The viewport is in output pixels, since tools such as sqip set their own `viewBox` and blur.
std::string make_primitive_document(const Genome& genome, const SvgStyle& style) {
  const Size size = get_output_size(genome, style);
  const PaintSyntax background_paint =
      genome.background.a == 255 ? PaintSyntax::inherited : PaintSyntax::full;
  std::string attributes = make_scale_attribute(genome.canvas, size);
  if (std::ranges::any_of(genome.shapes, is_stroke)) attributes += round_cap_attribute;
  std::string lines = "\n";
  for (const Shape& shape : genome.shapes) lines += format_element(shape, PaintSyntax::full) + '\n';
  const std::string rect =
      fmt::format(R"(<rect x="0" y="0" width="{}" height="{}"{}/>)", size.width, size.height,
                  format_paint("fill", genome.background, background_paint));
  const std::string id = make_id(rect + lines, genome, style);
  const ClipPath shape_clip{id + "-canvas", genome.canvas};
  std::string content = '\n' + rect + '\n' +
                        make_group(attributes + shape_clip.get_attribute(), lines) +
                        shape_clip.get_definition();
  if (style.blur) {
    const ClipPath blur_clip{id + "-view", size};
    content =
        make_group(blur_clip.get_attribute(), apply_blur(content, id, size, genome.background)) +
        blur_clip.get_definition();
  }
  return make_root(size, format_size(size), content) + '\n';
}

}  // namespace

double compute_aspect_mismatch(Size canvas, Size size) {
  const double scale_x = 1.0 * size.width / canvas.width;
  const double scale_y = 1.0 * size.height / canvas.height;
  const double scale = std::min(scale_x, scale_y);
  return std::max((scale_x / scale - 1) * canvas.width, (scale_y / scale - 1) * canvas.height);
}

std::string format_background(const Genome& genome) {
  if (genome.background.a == 0) return {};
  const std::string fill = format_paint("fill", genome.background, PaintSyntax::portable);
  const auto [width, height] = genome.canvas;
  // A circle takes fewer bytes, and covers any aspect mismatch.
  return is_placeholder(genome.shapes)
             ? fmt::format(R"(<circle{} r="{}"/>)", fill, width + height + 1)
             : fmt::format(R"(<path{} d="M0 0H{}V{}H0"/>)", fill, width, height);
}

std::string format_shapes(std::span<const Shape> shapes) {
  const PaintSyntax paint = select_paint_syntax(shapes);
  const bool has_stroke = std::ranges::any_of(shapes, is_stroke);
  std::string group_attributes(has_stroke ? round_cap_attribute : "");
  if (paint == PaintSyntax::inherited) {
    const std::uint8_t alpha = shapes[0].color.a;
    if (has_stroke) group_attributes += format_opacity("stroke", alpha);
    if (!std::ranges::all_of(shapes, is_stroke)) group_attributes += format_opacity("fill", alpha);
  }
  std::string markup;
  for (const Shape& shape : shapes) markup += format_element(shape, paint);
  return make_group(group_attributes, markup);
}

std::string make_document(const std::string& content, const Genome& genome, const SvgStyle& style) {
  const Size size = get_output_size(genome, style);
  const bool use_placeholder_syntax = is_placeholder(genome.shapes);
  // Over transparency the mapping is exact, or shapes would move across the source's alpha mask.
  const double max_mismatch =
      use_placeholder_syntax && genome.background.a == 255 ? max_placeholder_aspect_mismatch : 0;
  const bool needs_scaling = compute_aspect_mismatch(genome.canvas, size) > max_mismatch;
  const Size view_size = needs_scaling ? size : genome.canvas;
  const std::string id = make_id(content, genome, style);
  const ClipPath clip_path{id + "-view", view_size};
  // A nested viewport is the shortest clip, but Inkscape ignores it.
  const auto apply_clip = [&](const std::string& markup) {
    return use_placeholder_syntax ? "<svg>" + markup + "</svg>"
                                  : make_group(clip_path.get_attribute(), markup);
  };
  std::string markup = apply_clip(
      make_group(needs_scaling ? make_scale_attribute(genome.canvas, view_size) : "", content));
  if (style.blur) markup = apply_clip(apply_blur(markup, id, view_size, genome.background));
  if (!use_placeholder_syntax) markup = clip_path.get_definition() + markup;
  return make_root(size, extend_view_box(view_size, size), markup);
}

}  // namespace svg

std::string to_svg(const Genome& genome, const SvgStyle& style) {
  validate(genome);
  if (style.layout == SvgLayout::primitive) return svg::make_primitive_document(genome, style);
  return svg::make_document(svg::format_background(genome) + svg::format_shapes(genome.shapes),
                            genome, style);
}

}  // namespace likeness
