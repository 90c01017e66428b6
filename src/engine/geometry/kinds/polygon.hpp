// polygon.hpp: 3 to `limits::vertices` independent vertices.
#pragma once
#include "engine/geometry/kind.hpp"

namespace likeness::engine {

template <>
struct Kind<ShapeKind::polygon> {
  static constexpr std::string_view name = "polygon";
  static constexpr ParameterTypes parameter_types{"xyxyxyxyxyxyxyxy"};
  static constexpr bool has_vertex_count = true;

  template <class T>
  LIKENESS_PORTABLE static Polygon<T, limits::vertices> make_geometry(const T* p, int vertices) {
    Polygon<T, limits::vertices> polygon{{}, vertices};
    for (int i = 0; i < 2 * vertices; ++i) polygon.values[i] = p[i];
    return polygon;
  }
};

}  // namespace likeness::engine
