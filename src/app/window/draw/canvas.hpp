// canvas.hpp: anti-aliased drawing on an opaque Image.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "app/window/draw/geometry.hpp"
#include "engine/core/color.hpp"

namespace likeness::window {

/// `weight` 0 gives `from`, and 255 gives `to`. The result is opaque.
[[nodiscard]] inline Color mix_colors(Color from, Color to, int weight) {
  return composite_over({to.r, to.g, to.b, static_cast<std::uint8_t>(weight)}, from);
}

/// Coverage on 0-255, row after row.
struct Mask {
  Size size;
  std::vector<std::uint8_t> coverage;
};

/// A cheap handle on an Image that someone else owns. It draws only inside its clip.
class Canvas {
 public:
  explicit Canvas(Image& image) : image_(&image), clip_(to_rect(image.size)) {}

  [[nodiscard]] Canvas within(Rect box) const;
  [[nodiscard]] Rect clip() const { return clip_; }

  void fill(Rect box, Color color, int corner_radius = 0) const;
  /// A path through `points`, with round joins and caps.
  void stroke(std::span<const Point> points, float width, Color color) const;
  /// Copies an opaque image, stretched coarsely if `box` is not its size.
  void draw(const Image& image, Rect box) const;
  void stamp(const Mask& mask, int x, int y, Color color) const;

  /// Lays `color` over one pixel, which must lie inside the clip. `coverage` is on 0-255.
  void blend(int x, int y, Color color, int coverage = 255) const {
    Color& pixel = image_->at(x, y);
    pixel = mix_colors(pixel, color, color.a * coverage / 255);
  }

 private:
  void fill_span(int from, int to, int y, Color color) const;
  void segment(Point from, Point to, float width, Color color) const;

  Image* image_;
  Rect clip_;
};

}  // namespace likeness::window
