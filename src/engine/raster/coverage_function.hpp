// coverage_function.hpp: the coverage function of any geometry.
#pragma once
#include <cstdint>

#include "engine/geometry/ellipse.hpp"
#include "engine/geometry/stroke.hpp"
#include "engine/raster/polygon_coverage.hpp"

namespace likeness::engine {

enum class Precision : std::uint8_t { quick, exact };

/// A tagged union, so that it is trivially copyable to any device.
class CoverageFunction {
 public:
  static constexpr int max_sum_count = ExactAreaCoverage<limits::vertices>::sum_count;

  template <int Capacity>
  LIKENESS_PORTABLE void prepare(const Polygon<float, Capacity>& polygon, Precision precision) {
    // A polygon with no area has no consistent inward normals.
    const bool approximate = precision == Precision::quick && polygon.compute_area() > 1e-3F;
    if (polygon.vertex_count == 3 && approximate) {
      emplace(Tag::edge3, edge3_, polygon);
    } else if (polygon.vertex_count == 3) {
      emplace(Tag::area3, area3_, polygon);
    } else if constexpr (Capacity > 3) {
      if (polygon.vertex_count == 4 && approximate && polygon.is_convex()) {
        emplace(Tag::edge4, edge4_, polygon);
      } else {
        emplace(Tag::area_n, area_n_, polygon);
      }
    }
  }

  LIKENESS_PORTABLE void prepare(const Ellipse<float>& ellipse, Precision /*precision*/) {
    emplace(Tag::ellipse, ellipse_, ellipse);
    coverage_scale_ =
        ellipse.get_radii().x * ellipse.get_radii().y / (ellipse_.radii.x * ellipse_.radii.y);
  }

  LIKENESS_PORTABLE void prepare(const Stroke<float>& stroke, Precision precision) {
    if (length(stroke.get_path().quadratic) < 0.01F) {
      emplace(Tag::line, line_, stroke);
    } else if (precision == Precision::quick) {
      emplace(Tag::fast_curve, fast_curve_, stroke);
    } else {
      emplace(Tag::curve, curve_, stroke);
    }
  }

  /// The factor for the coverage: below 1 if the geometry was enlarged to its minimum size.
  [[nodiscard]] LIKENESS_PORTABLE float get_coverage_scale() const { return coverage_scale_; }

  /// Calls `visitor` with the active alternative.
  LIKENESS_CALLS_ANY
  template <class Visitor>
  LIKENESS_PORTABLE decltype(auto) visit(Visitor&& visitor) const {
    switch (tag_) {
      case Tag::edge3: return visitor(edge3_);
      case Tag::edge4: return visitor(edge4_);
      case Tag::area3: return visitor(area3_);
      case Tag::area_n: return visitor(area_n_);
      case Tag::ellipse: return visitor(ellipse_);
      case Tag::line: return visitor(line_);
      case Tag::fast_curve: return visitor(fast_curve_);
      default: return visitor(curve_);
    }
  }

 private:
  enum class Tag : std::uint8_t { edge3, edge4, area3, area_n, ellipse, line, fast_curve, curve };

  template <class Alternative, class Geometry>
  LIKENESS_PORTABLE void emplace(Tag tag, Alternative& alternative, const Geometry& geometry) {
    tag_ = tag;
    coverage_scale_ = 1;
    alternative.prepare(geometry);
  }

  Tag tag_;
  float coverage_scale_;
  // The alignment lets a GPU load four coefficients at once.
  union alignas(16) {
    EdgeFunctionCoverage<3> edge3_;
    EdgeFunctionCoverage<4> edge4_;
    ExactAreaCoverage<3> area3_;
    ExactAreaCoverage<limits::vertices> area_n_;
    EllipseCoverage ellipse_;
    StrokeCoverage<1, 0> line_;
    StrokeCoverage<3, 1> fast_curve_;
    StrokeCoverage<4, 2> curve_;
  };
};

}  // namespace likeness::engine
