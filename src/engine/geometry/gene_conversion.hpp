// gene_conversion.hpp: conversions between Gene and the public Shape.
#pragma once
#include <algorithm>

#include "engine/geometry/gene.hpp"
#include "likeness/genome.hpp"

namespace likeness::engine {

LIKENESS_PORTABLE Paint<float> to_paint(Color color) {
  const auto to_channel = [](std::uint8_t level) { return level_to_channel<float>(level); };
  return {{to_channel(color.r), to_channel(color.g), to_channel(color.b)},
          static_cast<float>(color.a) * (1.0F / 255)};
}

inline Color to_color(const Paint<float>& paint) {
  const auto to_level = [&](int c) {
    return static_cast<std::uint8_t>(channel_to_level(paint.color[c]));
  };
  return {to_level(0), to_level(1), to_level(2),
          static_cast<std::uint8_t>(round(paint.alpha * 255))};
}

inline Gene make_background_gene(Color color, Size canvas) {
  // Large enough that no block or tile at the canvas's border contains an edge.
  constexpr float margin = 32;
  const float right = static_cast<float>(canvas.width) + margin;
  const float bottom = static_cast<float>(canvas.height) + margin;
  return {ShapeKind::rectangle, 0, 0, 0, 0, to_paint(color), {-margin, -margin, right, bottom}};
}

inline Gene to_gene(const Shape& shape, float depth) {
  const auto layer = static_cast<std::uint8_t>(shape.stage + 1);
  Gene gene{shape.kind, shape.vertices, layer, 0, depth, to_paint(shape.color), {}};
  std::ranges::copy(shape.geometry, gene.geometry);
  return gene;
}

inline Shape to_shape(const Gene& gene) {
  Shape shape{gene.kind, gene.vertices, static_cast<std::uint8_t>(gene.layer - 1),
              to_color(gene.paint)};
  std::ranges::copy(gene.geometry, shape.geometry.begin());
  return shape;
}

}  // namespace likeness::engine
