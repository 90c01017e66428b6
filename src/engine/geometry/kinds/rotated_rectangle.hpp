// rotated_rectangle.hpp: a box rotated about its centre.
#pragma once
#include "engine/geometry/kind.hpp"

namespace likeness::engine {

template <>
struct Kind<ShapeKind::rotated_rectangle> {
  static constexpr std::string_view name = "rotated-rectangle";
  static constexpr ParameterTypes parameter_types{"xyrra"};

  template <class T>
  LIKENESS_PORTABLE static Polygon<T, 4> make_geometry(const T* p) {
    const Vec2<T> center{p[0], p[1]};
    const Vec2<T> axis{cos_degrees(p[4]), sin_degrees(p[4])};
    const Vec2<T> half_length = axis * p[2];
    const Vec2<T> half_width = Vec2<T>{axis.y * -1.0F, axis.x} * p[3];
    const Vec2<T> a = center - half_length - half_width;
    const Vec2<T> b = center + half_length - half_width;
    const Vec2<T> c = center + half_length + half_width;
    const Vec2<T> d = center - half_length + half_width;
    return {{a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y}};
  }
};

}  // namespace likeness::engine
