#include "fixtures.hpp"

#include <cmath>
#include <numbers>

namespace likeness::test {
namespace {

bool contains(const PolygonOutline& polygon, Point p) {
  bool inside = false;
  Point a = polygon.vertices.back();
  for (const Point b : polygon.vertices) {
    if ((a.y > p.y) != (b.y > p.y) && p.x < a.x + (b.x - a.x) * (p.y - a.y) / (b.y - a.y)) {
      inside = !inside;
    }
    a = b;
  }
  return inside;
}

bool contains(const EllipseOutline& ellipse, Point p) {
  const double radians = ellipse.degrees * std::numbers::pi / 180;
  const double x = p.x - ellipse.centre.x;
  const double y = p.y - ellipse.centre.y;
  return std::hypot((x * std::cos(radians) + y * std::sin(radians)) / ellipse.rx,
                    (y * std::cos(radians) - x * std::sin(radians)) / ellipse.ry) < 1;
}

bool contains(const StrokeOutline& stroke, Point p) {
  constexpr int steps = 64;
  for (int step = 0; step <= steps; ++step) {
    const float t = static_cast<float>(step) / steps;
    const float u = 1 - t;
    const float x =
        u * u * stroke.from.x + 2 * u * t * stroke.control.x + t * t * stroke.to.x - p.x;
    const float y =
        u * u * stroke.from.y + 2 * u * t * stroke.control.y + t * t * stroke.to.y - p.y;
    if (4 * (x * x + y * y) < stroke.width * stroke.width) return true;
  }
  return false;
}

}  // namespace

std::vector<ShapeKind> get_all_kinds() { return {shape_kinds().begin(), shape_kinds().end()}; }

float compute_sampled_coverage(const Shape& shape, int x, int y) {
  constexpr int side = 16;
  const auto get_coordinate = [](int pixel, int sample) {
    return static_cast<float>(pixel) + (static_cast<float>(sample) + 0.5F) / side;
  };
  const auto count_inside = [&](const auto& outline) {
    int inside = 0;
    for (int i = 0; i < side * side; ++i) {
      inside +=
          contains(outline, {get_coordinate(x, i % side), get_coordinate(y, i / side)}) ? 1 : 0;
    }
    return inside;
  };
  return static_cast<float>(std::visit(count_inside, outline_of(shape))) / (side * side);
}

Image render_reference(const Genome& genome) {
  Image image(genome.canvas);
  for (int y = 0; y < genome.canvas.height; ++y) {
    for (int x = 0; x < genome.canvas.width; ++x) {
      std::array<double, 4> pixel{};
      const auto blend = [&](Color color, double coverage) {
        const std::array<int, 4> source{color.r, color.g, color.b, 255};
        for (int c = 0; c < 4; ++c) pixel[c] += (source[c] - pixel[c]) * coverage * color.a / 255;
      };
      blend(genome.background, 1);
      const Point center{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      for (const Shape& shape : genome.shapes) blend(shape.color, coverage_at(shape, center));
      const auto level = [](double value) { return static_cast<std::uint8_t>(std::lround(value)); };
      const double unpremultiply = pixel[3] > 0 ? 255 / pixel[3] : 0;
      image.at(x, y) = {level(pixel[0] * unpremultiply), level(pixel[1] * unpremultiply),
                        level(pixel[2] * unpremultiply), level(pixel[3])};
    }
  }
  return image;
}

Settings make_quick_settings(Device device, int shapes) {
  Settings settings;
  settings.stages[0].shapes = shapes;
  settings.generations = 16;
  settings.device = device;
  return settings;
}

Genome evolve_genome(const Target& target, const Settings& settings) {
  return Evolution(target, settings).run();
}

double compute_mean_rmse(const Image& image, Settings settings, int seed_count) {
  double sum = 0;
  for (int seed = 1; seed <= seed_count; ++seed) {
    settings.seed = static_cast<std::uint64_t>(seed);
    Evolution run({image}, settings);
    run.run();
    sum += run.progress().rmse;
  }
  return sum / seed_count;
}

}  // namespace likeness::test
