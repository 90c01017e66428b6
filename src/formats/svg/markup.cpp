#include "formats/svg/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <variant>
#include <vector>

namespace likeness::svg {
namespace {

/// Path data, with a command only where it is not implied, and a space only where two numbers
/// would otherwise run together.
class PathData {
 public:
  void add_command(char command) {
    if (command == implied_command_) return;
    text_ += command;
    last_number_.clear();
    implied_command_ = command == 'M' ? 'L' : command == 'm' ? 'l' : command;
  }

  void add_number(const std::string& number) {
    const bool is_delimited = last_number_.empty() || number[0] == '-' ||
                              (number[0] == '.' && last_number_.contains('.'));
    if (!is_delimited) text_ += ' ';
    text_ += number;
    last_number_ = number;
  }

  /// A copy with `command` appended. H and V use only `x` and only `y`.
  [[nodiscard]] PathData with_command(char command, const std::string& x,
                                      const std::string& y) const {
    PathData result = *this;
    result.add_command(command);
    if (command != 'V' && command != 'v') result.add_number(x);
    if (command != 'H' && command != 'h') result.add_number(y);
    return result;
  }

  [[nodiscard]] const std::string& get_text() const { return text_; }

 private:
  std::string text_;
  std::string last_number_;
  char implied_command_ = 0;
};

PathData select_shorter(PathData a, PathData b) {
  return b.get_text().size() < a.get_text().size() ? std::move(b) : std::move(a);
}

/// Applied before subtraction, so that relative offsets sum to the absolute position.
double round_coordinate(float coordinate) { return std::round(coordinate * 100.0) / 100; }

/// A polyline through `points` or, if `is_curve`, one quadratic Bézier.
PathData make_path_data(std::span<const Point> points, bool is_curve = false) {
  double current_x = round_coordinate(points[0].x);
  double current_y = round_coordinate(points[0].y);
  // The shortest encodings so far that end in an absolute and in a relative command.
  PathData absolute =
      PathData().with_command('M', format_number(current_x), format_number(current_y));
  PathData relative =
      PathData().with_command('m', format_number(current_x), format_number(current_y));
  for (const Point point : points.subspan(1)) {
    const double x = round_coordinate(point.x);
    const double y = round_coordinate(point.y);
    const char command = is_curve ? 'Q' : y == current_y ? 'H' : x == current_x ? 'V' : 'L';
    const auto extend_path = [&](const PathData& same_mode, const PathData& other_mode, char letter,
                                 double first_value, double second_value) {
      const std::string first = format_number(first_value);
      const std::string second = format_number(second_value);
      PathData data = same_mode.with_command(letter, first, second);
      return is_curve
                 ? data
                 : select_shorter(std::move(data), other_mode.with_command(letter, first, second));
    };
    PathData next_absolute = extend_path(absolute, relative, command, x, y);
    relative = extend_path(relative, absolute, static_cast<char>(command - 'A' + 'a'),
                           x - current_x, y - current_y);
    absolute = std::move(next_absolute);
    if (is_curve) continue;
    current_x = x;
    current_y = y;
  }
  return select_shorter(std::move(absolute), std::move(relative));
}

/// Tries every start vertex in both directions.
PathData make_shortest_path_data(std::vector<Point> vertices) {
  PathData best = make_path_data(vertices);
  for (int direction = 0; direction < 2; ++direction) {
    for (std::size_t start = 0; start < vertices.size(); ++start) {
      std::ranges::rotate(vertices, vertices.begin() + 1);
      best = select_shorter(std::move(best), make_path_data(vertices));
    }
    std::ranges::reverse(vertices);
  }
  return best;
}

/// Removes consecutive duplicates, cyclically.
std::vector<Point> remove_duplicate_vertices(std::vector<Point> vertices) {
  const auto are_equal = [](Point a, Point b) { return a.x == b.x && a.y == b.y; };
  vertices.erase(std::ranges::unique(vertices, are_equal).begin(), vertices.end());
  if (vertices.size() > 1 && are_equal(vertices.front(), vertices.back())) vertices.pop_back();
  return vertices;
}

std::string format_path(std::string_view attributes, const PathData& data) {
  return fmt::format(R"(<path{} d="{}"/>)", attributes, data.get_text());
}

std::string format_element(const PolygonOutline& polygon, Color color, PaintSyntax paint) {
  const std::vector<Point> vertices = remove_duplicate_vertices(polygon.vertices);
  return format_path(format_paint("fill", color, paint), paint == PaintSyntax::short_hex
                                                             ? make_shortest_path_data(vertices)
                                                             : make_path_data(vertices));
}

std::string format_element(const EllipseOutline& ellipse, Color color, PaintSyntax paint) {
  const std::string fill = format_paint("fill", color, paint);
  const std::string x = format_number(ellipse.centre.x);
  const std::string y = format_number(ellipse.centre.y);
  const std::string rx = format_number(ellipse.rx);
  const std::string ry = format_number(ellipse.ry);
  const std::string angle = format_number(std::remainder(ellipse.degrees, 180));
  if (rx == ry) return fmt::format(R"(<circle{} cx="{}" cy="{}" r="{}"/>)", fill, x, y, rx);
  const std::string position =
      angle == "0" ? fmt::format(R"(cx="{}" cy="{}")", x, y)
                   : fmt::format(R"x(transform="translate({} {})rotate({})")x", x, y, angle);
  return fmt::format(R"(<ellipse{} rx="{}" ry="{}" {}/>)", fill, rx, ry, position);
}

std::string format_element(const StrokeOutline& stroke, Color color, PaintSyntax paint) {
  const auto [from, control, to, width] = stroke;
  std::string attributes = format_paint("stroke", color, paint);
  if (format_number(width) != "1")
    attributes += fmt::format(R"( stroke-width="{}")", format_number(width));
  const float curvature = std::hypot(from.x + to.x - 2 * control.x, from.y + to.y - 2 * control.y);
  if (curvature < 0.005F) return format_path(attributes, make_path_data(std::array{from, to}));
  return format_path(attributes + R"( fill="none")",
                     make_path_data(std::array{from, control, to}, true));
}

std::string format_hex(Color color, PaintSyntax paint) {
  const auto [r, g, b, a] = color;
  if (paint == PaintSyntax::full || !has_short_hex({r, g, b})) {
    return fmt::format("#{:02x}{:02x}{:02x}", r, g, b);
  }
  std::string text = fmt::format("#{:x}{:x}{:x}{:x}", r >> 4, g >> 4, b >> 4, a >> 4);
  if (paint != PaintSyntax::short_hex || a == 255) text.pop_back();
  return text;
}

}  // namespace

std::string format_number(double value, int precision) {
  // A fast path for integers: the placeholder search formats each path many times.
  if (std::abs(value) < 1e9 && value == std::trunc(value))
    return std::to_string(static_cast<int>(value));
  std::string text = fmt::format("{:.{}f}", std::abs(value), precision);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  if (text == "0") return text;
  if (text.starts_with('0')) text.erase(0, 1);
  return value < 0 ? '-' + text : text;
}

bool has_short_hex(Color color) {
  return std::ranges::all_of(std::array{color.r, color.g, color.b, color.a},
                             [](int channel) { return channel % short_color_step == 0; });
}

std::string format_opacity(std::string_view property, std::uint8_t alpha) {
  const double opacity = alpha / 255.0;
  // Two decimals suffice if they round to the same 8-bit alpha with a margin.
  const bool two_decimals_suffice = std::abs(std::round(opacity * 100) * 2.55 - alpha) < 0.4;
  return fmt::format(R"( {}-opacity="{}")", property,
                     format_number(opacity, two_decimals_suffice ? 2 : 3));
}

std::string format_paint(std::string_view property, Color color, PaintSyntax paint) {
  std::string text = fmt::format(R"( {}="{}")", property, format_hex(color, paint));
  if (paint == PaintSyntax::full || (paint == PaintSyntax::portable && color.a != 255)) {
    text += format_opacity(property, color.a);
  }
  return text;
}

std::string format_element(const Shape& shape, PaintSyntax paint) {
  return std::visit(
      [&](const auto& outline) { return format_element(outline, shape.color, paint); },
      outline_of(shape));
}

}  // namespace likeness::svg
