// geometry.hpp: the interface of the three geometries: polygon, ellipse and stroke.
//
// Every shape kind maps its parameters to a geometry, which is `values[count()]` with:
//
//   bounds, area, size       its bounding box, area and diameter
//   compute_thickness        its minimum width, excluding tapering corners
//   is_valid                 whether a genome may contain it
//   supports_span_sampling   whether `sample_spans` is accurate for it
//   sample_spans             emits a sample of its row spans; returns the weight of each pixel
//   scale                    scales it about the origin
//   backpropagate_gradient   converts its coverage function's sums to derivatives of `values`
//
// A coverage function is a geometry after rasterizer setup, with:
//
//   coverage                 the covered fraction of the pixel centred on a point
//   classify_block           the trivial accept and reject tests for a block of pixels
//   accumulate_gradient      adds one pixel's terms to the sums, given ∂loss/∂coverage
#pragma once
#include "engine/geometry/lane_math.hpp"

namespace likeness::engine {

template <class T>
struct Box {
  Vec2<T> low;
  Vec2<T> high;

  LIKENESS_PORTABLE void add_point(Vec2<T> point) {
    low = {min(low.x, point.x), min(low.y, point.y)};
    high = {max(high.x, point.x), max(high.y, point.y)};
  }
};

/// Both are false if the conservative tests are inconclusive.
template <class T>
struct BlockClassification {
  Mask<T> outside;
  Mask<T> inside;
};

/// The number of rows to sample, and the canvas size to clip to.
struct Sampling {
  int rows;
  Vec2<float> canvas;
};

/// Calls `emit(row, begin, end)`, with integers inside the canvas, for evenly spaced rows of a
/// geometry that has one span per row. Returns the row spacing.
template <class T, class Spans, class Emit>
LIKENESS_PORTABLE T sample_rows(const Spans& spans, const Box<T>& bounds, Sampling sampling,
                                Emit& emit) {
  const T first_row = clamp(round(bounds.low.y), 0.0F, sampling.canvas.y);
  const T row_count = clamp(round(bounds.high.y), 0.0F, sampling.canvas.y) - first_row;
  const T spacing = max(row_count * (1.0F / static_cast<float>(sampling.rows)), 1.0F);
  for (int i = 0; i < sampling.rows; ++i) {
    const auto index = static_cast<float>(i);
    const auto is_active = row_count > index;
    if (!any(is_active)) break;
    const T row = min(first_row + floor(spacing * (index + 0.5F)), sampling.canvas.y - 1);
    const Vec2<T> span = spans.get_span(row + 0.5F);
    const T begin = clamp(round(span.x), 0.0F, sampling.canvas.x);
    emit(row, begin, select(is_active, clamp(round(span.y), begin, sampling.canvas.x), begin));
  }
  return spacing;
}

}  // namespace likeness::engine
