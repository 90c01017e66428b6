// Unit tests of the viewport, resampling and visualizations.
#include "app/window/draw/canvas.hpp"
#include "app/window/view/mipmap.hpp"
#include "app/window/view/pane_layout.hpp"
#include "app/window/view/shape_geometry.hpp"
#include "app/window/view/viewport.hpp"
#include "app/window/view/visualizations.hpp"
#include "likeness/render.hpp"
#include "support/catch.hpp"
#include "support/images.hpp"

namespace likeness::window {
namespace {

constexpr Size image_size{300, 200};
constexpr Rect pane{20, 30, 600, 500};
constexpr Color white{255, 255, 255};

double sum_coverage(const Image& image) {
  double sum = 0;
  for (const Color pixel : image.pixels) sum += pixel.r / 255.0;
  return sum;
}

TEST_CASE("a fitted image is centered in its pane") {
  CHECK(Viewport().compute_placement(image_size, pane).bounds == Rect{20, 80, 600, 400});
}

TEST_CASE("zooming keeps the anchor fixed, and is clamped to the fit and the maximum export size") {
  Viewport viewport;
  const Point anchor{200, 250};
  const auto apply_zoom = [&](double factor) {
    viewport.zoom(viewport.compute_placement(image_size, pane), factor, anchor);
    return viewport.compute_placement(image_size, pane).bounds;
  };
  const Point before = normalize_point(viewport.compute_placement(image_size, pane).bounds, anchor);
  const Point after = normalize_point(apply_zoom(8), anchor);
  CHECK(after.x == Approx(before.x).margin(1e-3));
  CHECK(after.y == Approx(before.y).margin(1e-3));
  CHECK(apply_zoom(1e6).width == limits::output_size);
  CHECK(apply_zoom(1e-6) == Viewport().compute_placement(image_size, pane).bounds);
}

TEST_CASE("panning follows the pointer, and is clamped at the image's edge") {
  Viewport viewport;
  viewport.set_longer_side(3000);
  const Placement before = viewport.compute_placement(image_size, pane);
  viewport.pan(before, {100, 100}, {130, 60});
  CHECK(viewport.compute_placement(image_size, pane).bounds ==
        translate_rect(before.bounds, 30, -40));
  viewport.pan(before, {0, 0}, {9000, 9000});
  CHECK(viewport.compute_placement(image_size, pane).get_source_rect() == to_rect(get_size(pane)));
}

TEST_CASE("panes split vertically for a wide image, and horizontally for a tall one") {
  const PaneLayout stage{{0, 0, 1000, 600}, 10, 20};
  CHECK(stage.get_panes(View::heat, {400, 100})[1].x == 0);
  CHECK(stage.get_panes(View::heat, {100, 400})[1].x == 505);
}

TEST_CASE("thumbnails are in bounds and disjoint, at any aspect ratio") {
  const PaneLayout stage{{5, 5, 700, 400}, 10, 20};
  const Size size = GENERATE(Size{1, 5000}, Size{5000, 1}, Size{300, 200});
  const int count = GENERATE(1, 7, 24);
  const std::vector<Rect> boxes = stage.get_grid(count, size);
  REQUIRE(std::ssize(boxes) == count);
  for (const Rect& box : boxes) {
    CHECK(intersect_rects(box, stage.area) == box);
    CHECK(std::ranges::count_if(boxes,
                                [&](Rect b) { return !is_empty(intersect_rects(box, b)); }) == 1);
  }
}

TEST_CASE("resampling at the source size is the identity, and a region equals a crop") {
  const Image image = test::make_scene_image({61, 47});
  const Mipmap mipmap(image);
  CHECK(mipmap.resample(image.size, to_rect(image.size)) == image);
  const Rect region{100, 50, 70, 90};
  CHECK(mipmap.resample({305, 235}, region) ==
        Image(mipmap.resample({305, 235}, {0, 0, 305, 235}).view().crop(region)));
}

TEST_CASE("minified stripes are uniform, and transparent pixels' color does not bleed") {
  Image stripes({256, 8}, white);
  for (std::size_t i = 0; i < stripes.pixels.size(); i += 2) stripes.pixels[i] = {255, 0, 0, 0};
  for (const Color pixel : Mipmap(stripes).resample({37, 1}, {0, 0, 37, 1}).pixels) {
    CHECK(pixel == Color{255, 255, 255, 128});
  }
}

TEST_CASE("the heat map brightens with the error") {
  const auto compute_luminance = [](std::uint8_t error) {
    const Color color =
        make_heat_map(Image({1, 1}), Image({1, 1}, {error, error, error})).pixels[0];
    return 2 * color.r + 7 * color.g + color.b;
  };
  for (std::uint8_t error = 0; error < max_heat_map_error; error += 4) {
    CHECK(compute_luminance(error) < compute_luminance(error + 4));
  }
  CHECK(compute_luminance(255) == compute_luminance(max_heat_map_error));
}

TEST_CASE("a flattened outline follows the rendered edge") {
  const Shape shape = GENERATE(Shape{ShapeKind::rotated_ellipse, 0, 0, white, {50, 40, 30, 12, 25}},
                               Shape{ShapeKind::curve, 0, 0, white, {10, 10, 90, 5, 40, 70, 0.5F}});
  for (const Point point : flatten_outline(shape, {100, 80}, {7, 9, 400, 320})) {
    const float coverage = coverage_at(shape, {(point.x - 7) / 4, (point.y - 9) / 4});
    CHECK(coverage == Approx(0.5).margin(0.25));
  }
}

TEST_CASE("a click picks the topmost shape under it") {
  const std::vector<Shape> shapes{{ShapeKind::circle, 0, 0, white, {20, 20, 15}},
                                  {ShapeKind::circle, 0, 0, white, {30, 20, 5}}};
  CHECK(find_shape_at(shapes, {30, 20}) == &shapes.back());
  CHECK(find_shape_at(shapes, {15, 20}) == &shapes.front());
  CHECK(find_shape_at(shapes, {60, 20}) == nullptr);
}

TEST_CASE("a stroke's total coverage equals its area, at any angle") {
  const double angle = GENERATE(0.0, 0.01, 0.7, 1.57, 2.5);
  Image image({100, 100});
  const Point end = make_point(50 + 40 * std::cos(angle), 50 + 40 * std::sin(angle));
  Canvas(image).stroke(std::array{Point{50, 50}, end}, 2, white);
  CHECK(sum_coverage(image) == Approx(40 * 2 + 3.14).epsilon(0.03));
}

TEST_CASE("nothing is drawn outside the clip") {
  Image image({40, 40});
  const Canvas canvas = Canvas(image).within({10, 10, 5, 5});
  canvas.stroke(std::array{Point{-1e8F, -1e8F}, Point{1e8F, 1e8F}}, 9, white);
  canvas.draw(Image({3, 3}, white), {-100, -100, 500, 500});
  canvas.stamp({{40, 40}, std::vector<std::uint8_t>(1600, 255)}, -3, -3, white);
  canvas.fill({-50, -50, 200, 200}, white, 70);
  CHECK(sum_coverage(image) == 25);
}

}  // namespace
}  // namespace likeness::window
