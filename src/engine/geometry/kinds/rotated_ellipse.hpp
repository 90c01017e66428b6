// rotated_ellipse.hpp: an ellipse rotated about its centre.
#pragma once
#include "engine/geometry/kind.hpp"

namespace likeness::engine {

template <>
struct Kind<ShapeKind::rotated_ellipse> {
  static constexpr std::string_view name = "rotated-ellipse";
  static constexpr ParameterTypes parameter_types{"xyrra"};

  template <class T>
  LIKENESS_PORTABLE static Ellipse<T> make_geometry(const T* p) {
    return {{p[0], p[1], p[2], p[3], p[4]}};
  }
};

}  // namespace likeness::engine
