// curve.hpp: a stroked quadratic Bézier.
#pragma once
#include "engine/geometry/kind.hpp"

namespace likeness::engine {

template <>
struct Kind<ShapeKind::curve> {
  static constexpr std::string_view name = "curve";
  static constexpr ParameterTypes parameter_types{"xyxyxyw"};

  template <class T>
  LIKENESS_PORTABLE static Stroke<T> make_geometry(const T* p) {
    return {{p[0], p[1], p[2], p[3], p[4], p[5], p[6]}};
  }
};

}  // namespace likeness::engine
