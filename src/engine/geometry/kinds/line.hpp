// line.hpp: a straight stroke.
#pragma once
#include "engine/geometry/kind.hpp"

namespace likeness::engine {

template <>
struct Kind<ShapeKind::line> {
  static constexpr std::string_view name = "line";
  static constexpr ParameterTypes parameter_types{"xyxyw"};

  template <class T>
  LIKENESS_PORTABLE static Stroke<T> make_geometry(const T* p) {
    return {{p[0], p[1], (p[0] + p[2]) * 0.5F, (p[1] + p[3]) * 0.5F, p[2], p[3], p[4]}};
  }
};

}  // namespace likeness::engine
