// circle.hpp: a centre and a radius.
#pragma once
#include "engine/geometry/kind.hpp"

namespace likeness::engine {

template <>
struct Kind<ShapeKind::circle> {
  static constexpr std::string_view name = "circle";
  static constexpr ParameterTypes parameter_types{"xyr"};

  template <class T>
  LIKENESS_PORTABLE static Ellipse<T> make_geometry(const T* p) {
    return {{p[0], p[1], p[2], p[2], T{0.0F}}};
  }
};

}  // namespace likeness::engine
