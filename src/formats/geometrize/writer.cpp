// writer.cpp: Geometrize and Forza JSON output.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/geometrize/geometrize.hpp"
#include "formats/geometrize/types.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

/// Uses Geometrize's whitespace and key order, since one Forza importer appears to match the text.
std::string format_entry(ShapeKind kind, std::vector<double> data, Color color, double score) {
  // Adding zero turns -0 into 0.
  for (double& number : data) number = std::round(number * 100) / 100 + 0.0;
  return fmt::format(R"({{"type":{}, "data":[{}],"color":[{},{},{},{}],"score":{:.6f}}})",
                     1 << get_geometrize_index(kind), fmt::join(data, ","), color.r, color.g,
                     color.b, color.a, score);
}

/// `format_shape` throws UsageError for an unsupported shape.
std::string format_entries(const Genome& genome, const Image* target,
                           std::string (*format_shape)(const Shape&, double score)) {
  validate(genome);
  const std::vector<double> scores = compute_scores(genome, target);
  const auto [width, height] = genome.canvas;
  std::string text =
      "{\"shapes\":\n[" + format_entry(ShapeKind::rectangle, {0, 0, 1.0 * width, 1.0 * height},
                                       genome.background, scores[0]);
  for (std::size_t i = 0; i < genome.shapes.size(); ++i) {
    try {
      text += ",\n" + format_shape(genome.shapes[i], scores[i + 1]);
    } catch (const UsageError& error) {
      throw UsageError(
          fmt::format("shape {} {}; rerun the image with this output format", i + 1, error.what()));
    }
  }
  return text + "\n]}";
}

double wrap_degrees(double degrees) { return degrees - 360 * std::floor(degrees / 360); }

std::string format_geometrize_entry(const Shape& shape, double score) {
  if (!is_geometrize_kind(shape.kind)) {
    throw UsageError(
        fmt::format("is a {}, which Geometrize does not support", name_of(shape.kind)));
  }
  const std::size_t value_count = geometrize_types.at(get_geometrize_index(shape.kind)).value_count;
  if (!is_filled(shape.kind) &&
      std::abs(shape.geometry[value_count] - geometrize_stroke_width) > 0.015F) {
    throw UsageError(fmt::format("is {} px wide, and Geometrize's strokes are 1 px",
                                 shape.geometry[value_count]));
  }
  std::vector<double> data(shape.geometry.data(), shape.geometry.data() + value_count);
  if (shape.kind == ShapeKind::rectangle) {
    data = {std::min(data[0], data[2]), std::min(data[1], data[3]), std::max(data[0], data[2]),
            std::max(data[1], data[3])};
  } else if (shape.kind == ShapeKind::rotated_rectangle) {
    data = {data[0] - data[2], data[1] - data[3], data[0] + data[2], data[1] + data[3],
            wrap_degrees(data[4])};
  } else if (shape.kind == ShapeKind::rotated_ellipse) {
    data[4] = wrap_degrees(data[4]);
  }
  return format_entry(shape.kind, data, shape.color, score);
}

std::string format_forza_entry(const Shape& shape, double score) {
  if (!is_forza_kind(shape.kind)) {
    throw UsageError(fmt::format("is a {}, and Forza supports only ellipses", name_of(shape.kind)));
  }
  const auto [center, rx, ry, degrees] = std::get<EllipseOutline>(outline_of(shape));
  std::vector<double> data{center.x, center.y, rx, ry, degrees};
  const auto is_integer = [](double number) {
    return std::abs(number - std::round(number)) < 0.004;
  };
  if (!std::ranges::all_of(data, is_integer) || std::min(rx, ry) < 0.5F) {
    throw UsageError("is not on Forza's grid of integer pixels and degrees");
  }
  if (shape.color.a < min_forza_alpha)
    throw UsageError(
        fmt::format("has alpha {}; Forza needs at least {}", shape.color.a, min_forza_alpha));
  data[4] = wrap_degrees(std::round(degrees));
  return format_entry(ShapeKind::rotated_ellipse, data, shape.color, score);
}

}  // namespace

std::string to_geometrize(const Genome& genome, const Image* target) {
  return format_entries(genome, target, format_geometrize_entry);
}

std::string to_forza(const Genome& genome, const Image* target) {
  const int max_shape_count = get_max_forza_shape_count(genome.background.a != 0);
  if (std::ssize(genome.shapes) > max_shape_count) {
    throw UsageError(fmt::format("Forza allows at most {} shapes; got {}", max_shape_count,
                                 genome.shapes.size()));
  }
  return format_entries(genome, target, format_forza_entry);
}

}  // namespace likeness
