// occupancy_grid.hpp: a coarse raster of the canvas, to find overlaps without testing pairs.
#pragma once
#include "engine/operators/batch.hpp"
#include "engine/operators/executor.hpp"

namespace likeness::engine {

/// The layout of a grid whose cells, one `int` each, belong to the caller.
class OccupancyGrid {
 public:
  /// With about `cell_count` cells, each of at least a pixel.
  OccupancyGrid(Vec2<float> canvas, int cell_count)
      : scale_(min(sqrt(static_cast<float>(cell_count) / (canvas.x * canvas.y)), 1)),
        size_{floor(canvas.x * scale_) + 1, floor(canvas.y * scale_) + 1} {}

  [[nodiscard]] constexpr int get_cell_count() const {
    return static_cast<int>(size_.x) * static_cast<int>(size_.y);
  }

  /// The maximum of the cells under the gene that this thread of `team` reads.
  [[nodiscard]] LIKENESS_PORTABLE int get_max(int* cells, const Gene& gene, Team team) const {
    int result = 0;
    for_each_cell(gene, team, [&](int index) {
      const int value = atomic_read(cells[index]);
      result = value > result ? value : result;
    });
    return result;
  }

  /// Raises the cells under the gene to at least `value`.
  LIKENESS_PORTABLE void raise(int* cells, const Gene& gene, int value, Team team) const {
    for_each_cell(gene, team, [&](int index) { atomic_max(cells[index], value); });
  }

  /// Calls `visit(index)` for this thread's part of the cells under the gene.
  template <class Visit>
  LIKENESS_PORTABLE_LARGE void for_each_cell(const Gene& gene, Team team,
                                             const Visit& visit) const {
    bool is_empty = true;
    auto visit_span = [&](float row, float begin, float end) {
      is_empty = is_empty && begin == end;
      const int first = static_cast<int>(row) * static_cast<int>(size_.x);
      for (int x = static_cast<int>(begin) + team.index; x < static_cast<int>(end);
           x += team.size) {
        visit(first + x);
      }
    };
    dispatch_shape_kind(gene, [&](auto traits) {
      auto geometry = traits.make_geometry(gene.geometry);
      geometry.scale({scale_, scale_});
      geometry.sample_spans(Sampling{static_cast<int>(size_.y), size_}, visit_span);
    });
    if (!is_empty) return;
    // The shape is too small to contain any cell's center.
    const Vec2<float> center = get_center(gene) * scale_;
    const float column = clamp(floor(center.x), 0.0F, size_.x - 1);
    visit_span(clamp(floor(center.y), 0.0F, size_.y - 1), column, column + 1);
  }

 private:
  float scale_;
  Vec2<float> size_;
};

}  // namespace likeness::engine
