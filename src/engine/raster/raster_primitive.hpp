// raster_primitive.hpp: a gene after rasterizer setup.
#pragma once
#include "engine/geometry/constraints.hpp"
#include "engine/raster/coverage_function.hpp"

namespace likeness::engine {

/// The backward pass divides by 1 - alpha, so the search clamps alpha to this.
inline constexpr float max_search_alpha = 1 - 1.0F / 2048;

/// In pixels; `right` and `bottom` are exclusive.
struct PixelBox {
  int left;
  int top;
  int right;
  int bottom;

  [[nodiscard]] LIKENESS_PORTABLE bool empty() const { return left >= right || top >= bottom; }
};

struct alignas(16) RasterPrimitive {
  Paint<float> paint;
  PixelBox box;  ///< Within the canvas. Nothing outside it is drawn.
  CoverageFunction coverage_function;

  LIKENESS_PORTABLE void prepare(const auto& geometry, const Paint<float>& source_paint,
                                 Vec2<float> canvas, Precision precision) {
    coverage_function.prepare(geometry, precision);
    paint = source_paint;
    paint.alpha *= coverage_function.get_coverage_scale();
    const Box<float> bounds = geometry.compute_bounds();
    box = {static_cast<int>(clamp(bounds.low.x - 0.25F, 0.0F, canvas.x)),
           static_cast<int>(clamp(bounds.low.y - 0.25F, 0.0F, canvas.y)),
           static_cast<int>(clamp(bounds.high.x + 1.25F, 0.0F, canvas.x)),
           static_cast<int>(clamp(bounds.high.y + 1.25F, 0.0F, canvas.y))};
    if (paint.alpha <= 0) box = {};
  }

  /// Unquantized, with alpha at most `max_search_alpha`.
  LIKENESS_PORTABLE void prepare_for_search(auto traits, const Gene& gene,
                                            const Constraints& constraints, Precision precision) {
    prepare(traits.make_geometry(gene.geometry), gene.paint, constraints.canvas, precision);
    paint.alpha = min(paint.alpha, max_search_alpha);
  }

  LIKENESS_PORTABLE_LARGE void prepare_for_search(const Gene& gene, const Constraints& constraints,
                                                  Precision precision) {
    dispatch_shape_kind(
        gene, [&](auto traits) { prepare_for_search(traits, gene, constraints, precision); });
  }

  /// Quantized, with exact coverage, as exported.
  LIKENESS_PORTABLE_LARGE void prepare_for_score(const Gene& gene, const Constraints& constraints) {
    const Gene quantized = quantize_gene(gene, constraints);
    dispatch_shape_kind(gene, [&](auto traits) {
      prepare(traits.make_geometry(quantized.geometry), quantized.paint, constraints.canvas,
              Precision::exact);
    });
  }
};

}  // namespace likeness::engine
