// alpha_mask_constraint.hpp: keeps shapes off an image's fully transparent pixels.
#pragma once
#include <array>
#include <vector>

#include "engine/raster/coverage_function.hpp"
#include "engine/raster/raster_primitive.hpp"
#include "likeness/evolution.hpp"

namespace likeness::engine {

class AlphaMaskConstraint {
 public:
  /// The mask is `target.source_alpha`, or the alpha channel of `target.image` if that is empty.
  explicit AlphaMaskConstraint(const Target& target);

  /// Projects each shape so that, after quantization, it covers no fully transparent pixel, and
  /// stays in the canvas if `grid.inside` is set. Removes a shape for which that fails.
  void enforce(Genes& genes, const Constraints& constraints) const;

 private:
  struct Overlap {
    int pixel_count = 0;
    /// The sum of the unit vectors from the overlapping pixels to the shape's centre.
    Vec2<float> separation{0, 0};
    /// The gradient sums of the overlap area.
    std::array<float, CoverageFunction::max_sum_count> sums{};
    float gradient_scale = 1;  ///< The resolution of `sums`, in samples per canvas pixel.
  };

  /// Level n of the pyramid has one flag per block of 2^n x 2^n mask pixels, which is set if any
  /// of them is fully transparent.
  struct MaskLevel {
    Size size;
    std::vector<bool> flags;
  };

  /// Calls `on_overlap(centre)` for each flagged pixel of the block that `coverage_function` comes
  /// within `margin` of, and once for a flagged block that it contains. All are in mask pixels.
  template <class Coverage, class Callback>
  void find_overlaps(const Coverage& coverage_function, const PixelBox& box, float margin,
                     int level, int x, int y, const Callback& on_overlap) const;
  [[nodiscard]] Overlap measure_overlap(const Gene& gene, const Constraints& constraints) const;
  /// On a coarse grid, a gradient step rounds several parameters at once and loses much of a thin
  /// shape. This changes one or two, keeping the most area. False if no such change is valid.
  [[nodiscard]] bool move_to_valid_neighbor(Gene& gene, const Constraints& constraints) const;
  [[nodiscard]] bool project_into_mask(Gene& gene, const Constraints& constraints) const;

  std::vector<MaskLevel> pyramid_;  ///< Empty if no pixel is fully transparent.
};

}  // namespace likeness::engine
