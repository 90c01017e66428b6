#include "likeness/genome.hpp"

#include <fmt/core.h>

#include <cmath>
#include <string>

#include "engine/geometry/shape_traits.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

using namespace engine;

/// The reason why `shape` is invalid, or an empty string.
std::string find_shape_error(const Shape& shape) {
  if (static_cast<int>(shape.kind) >= kind_count) return "kind is not a valid ShapeKind";
  if (shape.stage >= limits::stages)
    return fmt::format("stage is {}; the maximum is {}", shape.stage, limits::stages - 1);
  return dispatch_shape_kind(shape, [&](auto traits) -> std::string {
    if (traits.has_vertex_count && (shape.vertices < 3 || shape.vertices > limits::vertices)) {
      return fmt::format("vertices is {}; expected 3 to {}", shape.vertices, limits::vertices);
    }
    for (int i = 0; i < traits.count(); ++i) {
      const float value = shape.geometry[i];
      if (std::isnan(value) || std::abs(value) > limits::coordinate) {
        return fmt::format("geometry[{}] is {}; expected a number within ±{}", i, value,
                           limits::coordinate);
      }
      if (value < 0 && (traits.get_type(i) == ParameterType::radius ||
                        traits.get_type(i) == ParameterType::width)) {
        return fmt::format("geometry[{}] is a negative length: {}", i, value);
      }
    }
    return {};
  });
}

}  // namespace

void validate(const Genome& genome) {
  constexpr int max_side = static_cast<int>(limits::coordinate) * 10;
  for (const auto& [name, size] :
       {std::pair{"canvas", genome.canvas}, {"picture", genome.picture}}) {
    if (size.width < 1 || size.height < 1 || size.longer_side() > max_side) {
      throw UsageError(fmt::format("genome.{} is {}x{}; each side must be from 1 to {}", name,
                                   size.width, size.height, max_side));
    }
  }
  if (genome.shapes.size() > limits::shapes) {
    throw UsageError(fmt::format("the genome has {} shapes, and the limit is {}",
                                 genome.shapes.size(), limits::shapes));
  }
  for (std::size_t i = 0; i < genome.shapes.size(); ++i) {
    if (const std::string error = find_shape_error(genome.shapes[i]); !error.empty()) {
      throw UsageError(fmt::format("shape {}: {}", i + 1, error));
    }
  }
}

Genome rescaled(Genome genome, Size canvas) {
  if (canvas == genome.canvas) return genome;
  const float scale_x = static_cast<float>(canvas.width) / static_cast<float>(genome.canvas.width);
  const float scale_y =
      static_cast<float>(canvas.height) / static_cast<float>(genome.canvas.height);
  for (Shape& shape : genome.shapes) {
    dispatch_shape_kind(shape, [&](auto traits) {
      for (int i = 0; i < traits.count(); ++i) {
        switch (traits.get_type(i)) {
          case ParameterType::x: shape.geometry[i] *= scale_x; break;
          case ParameterType::y: shape.geometry[i] *= scale_y; break;
          case ParameterType::angle: break;
          default: shape.geometry[i] *= std::sqrt(scale_x * scale_y);
        }
      }
    });
  }
  genome.canvas = canvas;
  return genome;
}

}  // namespace likeness
