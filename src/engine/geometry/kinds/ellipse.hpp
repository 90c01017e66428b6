// ellipse.hpp: an axis-aligned ellipse.
#pragma once
#include "engine/geometry/kind.hpp"

namespace likeness::engine {

template <>
struct Kind<ShapeKind::ellipse> {
  static constexpr std::string_view name = "ellipse";
  static constexpr ParameterTypes parameter_types{"xyrr"};

  template <class T>
  LIKENESS_PORTABLE static Ellipse<T> make_geometry(const T* p) {
    return {{p[0], p[1], p[2], p[3], T{0.0F}}};
  }
};

}  // namespace likeness::engine
