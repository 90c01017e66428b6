// triangle.hpp: three independent vertices.
#pragma once
#include "engine/geometry/kind.hpp"

namespace likeness::engine {

template <>
struct Kind<ShapeKind::triangle> {
  static constexpr std::string_view name = "triangle";
  static constexpr ParameterTypes parameter_types{"xyxyxy"};

  template <class T>
  LIKENESS_PORTABLE static Polygon<T, 3> make_geometry(const T* p) {
    return {{p[0], p[1], p[2], p[3], p[4], p[5]}};
  }
};

}  // namespace likeness::engine
