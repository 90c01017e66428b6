// rectangle.hpp: an axis-aligned rectangle between two opposite corners.
#pragma once
#include "engine/geometry/kind.hpp"

namespace likeness::engine {

template <>
struct Kind<ShapeKind::rectangle> {
  static constexpr std::string_view name = "rectangle";
  static constexpr ParameterTypes parameter_types{"xyxy"};

  template <class T>
  LIKENESS_PORTABLE static Polygon<T, 4> make_geometry(const T* p) {
    return {{p[0], p[1], p[2], p[1], p[2], p[3], p[0], p[3]}};
  }

  template <class T>
  LIKENESS_PORTABLE static void thicken(T* p, float thickness) {
    for (int axis = 0; axis < 2; ++axis) {
      const T extent = p[axis + 2] - p[axis];
      const T growth =
          select(abs(extent) < thickness, thickness * 0.51F - abs(extent) * 0.5F, T(0.0F));
      const T shift = select(extent < 0.0F, growth * -1.0F, growth);
      p[axis] = p[axis] - shift;
      p[axis + 2] = p[axis + 2] + shift;
    }
  }
};

}  // namespace likeness::engine
