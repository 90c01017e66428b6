// shape_traits.hpp: dispatch from a run-time ShapeKind to code that is specialized for it.
#pragma once
#include "engine/geometry/kind_list.hpp"

namespace likeness::engine {

/// A kind, with its vertex count if it takes one.
template <ShapeKind Id>
struct ShapeTraits {
  using Definition = Kind<Id>;
  static constexpr int capacity = Definition::parameter_types.count();
  static constexpr bool has_vertex_count = requires { Definition::has_vertex_count; };
  /// Otherwise the last parameter is a radius, an angle or a width.
  static constexpr bool has_only_points =
      Definition::parameter_types[capacity - 1] == ParameterType::y;

  int vertices;

  [[nodiscard]] LIKENESS_PORTABLE int count() const {
    return has_vertex_count ? 2 * vertices : capacity;
  }

  [[nodiscard]] LIKENESS_PORTABLE static ParameterType get_type(int i) {
    constexpr ParameterTypes parameter_types = Definition::parameter_types;
    return parameter_types[i];
  }

  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE auto make_geometry(const T* parameters) const {
    if constexpr (has_vertex_count) {
      return Definition::make_geometry(parameters, vertices);
    } else {
      return Definition::make_geometry(parameters);
    }
  }

  /// Moves the points of a kind that `has_only_points` towards a thickness of `thickness`.
  template <class T>
  LIKENESS_PORTABLE void thicken(T* parameters, float thickness) const {
    if constexpr (requires { Definition::thicken(parameters, thickness); }) {
      Definition::thicken(parameters, thickness);
    } else {
      auto polygon = make_geometry(parameters);
      polygon.thicken(thickness);
      for (int i = 0; i < count(); ++i) parameters[i] = polygon.values[i];
    }
  }
};

/// Calls `visitor(traits)` with the ShapeTraits of `shape`, which has `kind` and `vertices`.
LIKENESS_CALLS_ANY
template <int Id = 0, class ShapeLike, class Visitor>
LIKENESS_PORTABLE decltype(auto) dispatch_shape_kind(const ShapeLike& shape, Visitor&& visitor) {
  if constexpr (Id + 1 < kind_count) {
    if (static_cast<int>(shape.kind) != Id) return dispatch_shape_kind<Id + 1>(shape, visitor);
  }
  return visitor(ShapeTraits<static_cast<ShapeKind>(Id)>{shape.vertices});
}

}  // namespace likeness::engine
