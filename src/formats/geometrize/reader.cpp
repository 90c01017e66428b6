// reader.cpp: dialect detection, and conversion of entries to shapes.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/geometrize/geometrize.hpp"
#include "formats/geometrize/types.hpp"
#include "formats/text.hpp"

namespace likeness {
namespace {

using Entry = GeometrizeEntry;

constexpr float desktop_rectangle = 1;
constexpr float desktop_rotated_rectangle = 2;
constexpr float desktop_ellipse = 8;
constexpr float desktop_rotated_ellipse = 16;
constexpr float desktop_polyline = 256;
constexpr float forza_triangle = 32;  ///< With six numbers. With three it is the desktop's circle.

/// Forza's generators use the desktop's codes, but give a rectangle's centre and size, not corners.
enum class Dialect : std::uint8_t { web, desktop, forza };

/// The kind and the count of numbers that the entry's type code stands for.
std::optional<GeometrizeType> find_type(const Entry& entry, Dialect dialect) {
  const std::size_t count = entry.data.size();
  if (dialect == Dialect::forza) {
    if (entry.type == desktop_rectangle && count == 5) return {{ShapeKind::rotated_rectangle, 5}};
    if (entry.type == forza_triangle && count == 6) return {{ShapeKind::triangle, 6}};
  }
  for (std::size_t i = 0; i < geometrize_types.size(); ++i) {
    if (entry.type == static_cast<float>(dialect == Dialect::web ? i : 1U << i))
      return geometrize_types[i];
  }
  return {};
}

bool is_valid_in(const Entry& entry, Dialect dialect) {
  const auto type = find_type(entry, dialect);
  return type && type->value_count == entry.data.size();
}

bool is_rectangle(const Entry& entry) {
  return entry.type == desktop_rectangle || entry.type == desktop_rotated_rectangle;
}

bool is_forza_only(const Entry& entry) {
  if (!is_valid_in(entry, Dialect::forza)) return false;
  const std::vector<float>& data = entry.data;
  // Geometrize writes a rectangle's corners in ascending order.
  return !is_valid_in(entry, Dialect::desktop) ||
         (is_rectangle(entry) && (data[0] > data[2] || data[1] > data[3]));
}

bool is_desktop_only(const Entry& entry) {
  return !is_rectangle(entry) && !is_forza_only(entry) && entry.type != desktop_ellipse &&
         entry.type != desktop_rotated_ellipse;
}

bool is_background(const Entry& entry) {
  const std::vector<float>& data = entry.data;
  return (entry.type == 0 || entry.type == desktop_rectangle) && data.size() == 4 && data[0] == 0 &&
         data[1] == 0;
}

/// Adds a warning if the result is a guess that affects the image.
Dialect detect_dialect(const GeometrizeEntries& file, std::string_view text,
                       const std::string& name, std::vector<std::string>& warnings) {
  const std::vector<Entry>& entries = file.entries;
  const auto is_web = [](const Entry& entry) { return is_valid_in(entry, Dialect::web); };
  if (is_background(entries[0]) && entries[0].type == 0) return Dialect::web;
  if (name.ends_with(".forza.json")) return Dialect::forza;
  if (std::ranges::all_of(entries, is_web) &&
      (file.is_bare_array || !std::ranges::all_of(entries, is_rectangle))) {
    return Dialect::web;
  }
  if (name.ends_with(".geometrize.json") || std::ranges::any_of(entries, is_desktop_only)) {
    return Dialect::desktop;
  }
  if (std::ranges::any_of(entries, is_forza_only)) return Dialect::forza;

  const auto rectangle_count =
      std::ranges::count_if(entries, is_rectangle) - (is_background(entries[0]) ? 1 : 0);
  const bool has_desktop_spacing = text.contains(R"({"type":1, "data":[)");
  if (rectangle_count == 0 || has_desktop_spacing) return Dialect::desktop;
  // Geometrize scores every entry, and few Forza rectangles in a row look like ascending corners.
  const bool is_desktop = entries[0].has_positive_score || rectangle_count > 8;
  warnings.emplace_back(
      is_desktop
          ? "rectangles are ambiguous and were read as corners, as Geometrize writes them; for "
            "Forza's centre and size, end the file name in .forza.json"
          : "rectangles are ambiguous and were read as centre and size, as Forza generators "
            "write them; for Geometrize's corners, end the file name in .geometrize.json");
  return is_desktop ? Dialect::desktop : Dialect::forza;
}

/// Colours are on a scale of 0 to 1 if no channel in the file exceeds 1, as Forza importers allow.
void normalize_colors(std::vector<Entry>& entries) {
  const auto exceeds_one = [](const Entry& entry) { return std::ranges::max(entry.color) > 1; };
  if (std::ranges::any_of(entries, exceeds_one)) return;
  for (Entry& entry : entries) {
    for (float& channel : entry.color) channel *= 255;
  }
}

Color get_color(const Entry& entry, float rgb_scale = 1) {
  const auto to_byte = [](float value) {
    return static_cast<std::uint8_t>(std::min(255L, std::lround(value)));
  };
  const auto [r, g, b, a] = entry.color;
  return {to_byte(r * rgb_scale), to_byte(g * rgb_scale), to_byte(b * rgb_scale), to_byte(a)};
}

Shape make_entry_shape(ShapeKind kind, std::span<const float> data, const Entry& entry,
                       Dialect dialect) {
  Shape shape{.kind = kind, .color = get_color(entry)};
  auto& geometry = shape.geometry;
  std::ranges::copy(data, geometry.begin());
  if (!is_filled(kind)) geometry[data.size()] = geometrize_stroke_width;
  if (dialect != Dialect::forza) {
    if (kind != ShapeKind::rotated_rectangle) return shape;
    geometry = {(geometry[0] + geometry[2]) / 2, (geometry[1] + geometry[3]) / 2,
                std::abs(geometry[2] - geometry[0]) / 2, std::abs(geometry[3] - geometry[1]) / 2,
                geometry[4]};
  } else if (kind == ShapeKind::rectangle) {
    geometry = {geometry[0] - geometry[2] / 2, geometry[1] - geometry[3] / 2,
                geometry[0] + geometry[2] / 2, geometry[1] + geometry[3] / 2};
  } else if (entry.type == desktop_rectangle) {
    geometry = {geometry[0], geometry[1], geometry[2] / 2, geometry[3] / 2, geometry[4]};
  }
  return shape;
}

void append_entry_shapes(Genome& genome, const Entry& entry, std::size_t index, Dialect dialect) {
  const std::span<const float> data = entry.data;
  if (entry.type == desktop_polyline && dialect != Dialect::web) {
    if (data.size() % 2 != 0) throw_entry_error(index, "is a polyline, and needs pairs of numbers");
    for (std::size_t i = 0; i + 4 <= data.size(); i += 2) {
      genome.shapes.push_back(
          make_entry_shape(ShapeKind::line, data.subspan(i, 4), entry, dialect));
    }
    return;
  }
  if (entry.type == 0 && data.size() == 5) {
    throw_entry_error(index,
                      "has type 0 with 5 numbers: the multi-primitive dialect of "
                      "forza-painter-geometrize-gpu is not supported");
  }
  const auto type = find_type(entry, dialect);
  if (!type) throw_entry_error(index, fmt::format("has the unknown type {}", entry.type));
  if (data.size() != type->value_count) {
    constexpr std::string_view names[] = {"Geometrize web", "Geometrize desktop", "Forza"};
    throw_entry_error(
        index,
        fmt::format("({} in the {} dialect) needs {} numbers, not {}", name_of(type->kind),
                    names[static_cast<std::size_t>(dialect)], type->value_count, data.size()));
  }
  genome.shapes.push_back(make_entry_shape(type->kind, data, entry, dialect));
}

/// From 0,0 to the right and bottom edges of the shapes.
Size compute_extent(std::span<const Shape> shapes) {
  float width = 1;
  float height = 1;
  for (const Shape& shape : shapes) {
    const auto corner = compute_bounds(shape).high;
    width = std::max(width, corner.x);
    height = std::max(height, corner.y);
  }
  return {static_cast<int>(std::ceil(width)), static_cast<int>(std::ceil(height))};
}

/// Sets the size and the background colour. `background` may be null.
void set_canvas(GeometrizeFile& result, const Entry* background, std::optional<Size> size) {
  Genome& genome = result.genome;
  const Size extent = compute_extent(genome.shapes);
  genome.background = {0, 0, 0, 0};
  if (background != nullptr) {
    // The web application gives the last pixel, and premultiplies this one colour.
    const bool is_web = background->type == 0;
    genome.background =
        get_color(*background, is_web ? 255 / std::max(1.0F, background->color[3]) : 1);
    const auto get_side = [&](std::size_t i) {
      return static_cast<int>(std::lround(background->data[i])) + (is_web ? 1 : 0);
    };
    const Size background_size{get_side(2), get_side(3)};
    // Some Forza generators write a background of one pixel, whatever the image's size.
    const bool is_dummy = background_size.longer_side() <= 1 && extent.longer_side() > 4;
    if (!is_dummy) size = background_size;
  }
  if (!size) {
    result.warnings.push_back(fmt::format(
        "no background rectangle gives the image's size; using {}x{}, the extent of the shapes",
        extent.width, extent.height));
  }
  genome.canvas = genome.picture = size.value_or(extent);
}

}  // namespace

bool is_geometrize(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  return (first != text.npos && text[first] == '[') ||
         (text.contains("\"type\"") && text.contains("\"data\""));
}

GeometrizeFile parse_geometrize(std::string_view text, std::string_view file_name) {
  GeometrizeEntries file = parse_entries(text);
  std::vector<Entry>& entries = file.entries;
  normalize_colors(entries);
  GeometrizeFile result;
  const Dialect dialect = detect_dialect(file, text, to_lower_case(file_name), result.warnings);
  const bool has_background = is_background(entries[0]);
  for (std::size_t i = has_background ? 1 : 0; i < entries.size(); ++i) {
    append_entry_shapes(result.genome, entries[i], i, dialect);
  }
  if (dialect == Dialect::forza &&
      std::ranges::contains(entries, desktop_rotated_rectangle, &Entry::type)) {
    result.warnings.emplace_back(
        "type 2 is ambiguous in Forza files and was read as a rotated rectangle with "
        "half sizes; some generators mean full sizes, or a triangle");
  }
  set_canvas(result, has_background ? entries.data() : nullptr, file.declared_size);
  validate(result.genome);
  return result;
}

}  // namespace likeness
