#include "engine/evolution/rate_distortion.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "engine/core/transparency.hpp"
#include "engine/evolution/make_constraints.hpp"
#include "engine/evolution/vertex_annealer.hpp"
#include "engine/geometry/gene_conversion.hpp"
#include "engine/optimizer/least_squares.hpp"
#include "engine/raster/backward_pass.hpp"
#include "engine/raster/polygon_coverage.hpp"

namespace likeness::engine {
namespace {

using RgbPixel = Pixel<float, 3>;

RgbPixel to_rgb_pixel(const Paint<float>& paint) {
  return {{paint.color[0], paint.color[1], paint.color[2]}};
}

struct Fragment {
  int pixel_index;
  float coverage;
};

struct PolygonLayer {
  GridPolygon polygon;
  Rect region = {};  ///< The pixels that the polygon may cover after one more sweep.
  std::vector<Fragment> fragments = {};
  /// Through the layers above, times the root of the focus weight, for the rows of `region`.
  std::vector<float> transmittance = {};
  int first_pixel_index = 0;  ///< Of `transmittance`.
};

/// Updates `region` and `fragments`. Coverage is constant along a row between edges, so it is
/// evaluated only in the pixels that an edge crosses and in the next one.
void update_fragments(PolygonLayer& layer, Size canvas) {
  constexpr int margin = 6;
  const GridPolygon& polygon = layer.polygon;
  Polygon<float, limits::vertices> geometry{{}, polygon.vertex_count};
  std::ranges::copy(to_shape(polygon, polygon.vertex_count).geometry, geometry.values);
  ExactAreaCoverage<limits::vertices> coverage_function{};
  coverage_function.prepare(geometry);
  const auto clamp_range = [&](int GridPoint::* axis, int side) {
    const auto [low, high] =
        std::ranges::minmax(std::span(polygon.vertices).first(polygon.vertex_count), {}, axis);
    return std::pair(std::clamp(low.*axis - margin, 0, side),
                     std::clamp(high.*axis + margin, 0, side));
  };
  const auto [left, right] = clamp_range(&GridPoint::x, canvas.width);
  const auto [top, bottom] = clamp_range(&GridPoint::y, canvas.height);
  layer.region = {left, top, right - left, bottom - top};
  layer.fragments.clear();
  std::vector<std::uint8_t> is_boundary(canvas.width + 1);
  for (int y = top; y < bottom; ++y) {
    int row_begin = right;
    int row_end = left;
    for (int i = 0; i < polygon.vertex_count; ++i) {
      const GridPoint from = polygon.at(i);
      const GridPoint delta = polygon.at(i + 1) - from;
      if ((from.y <= y) == (from.y + delta.y <= y)) continue;
      const auto get_column = [&](int row) {
        return (from.x * delta.y + delta.x * (row - from.y)) / delta.y;
      };
      const auto [low, high] = std::minmax({get_column(y), get_column(y + 1)});
      const int begin = std::clamp(low, left, right);
      const int end = std::min(std::max(high + 2, left + 1), right);
      for (int x = begin; x < end; ++x) is_boundary[x] = 1;
      row_begin = std::min(row_begin, begin);
      row_end = std::max(row_end, end);
    }
    float coverage = 0;
    for (int x = row_begin; x < row_end; ++x) {
      if (std::exchange(is_boundary[x], 0) != 0) {
        coverage = coverage_function.compute_coverage(
            Vec2<float>{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
      }
      if (coverage > 1e-3F) layer.fragments.push_back({y * canvas.width + x, coverage});
    }
  }
}

/// Block coordinate descent: a sweep re-optimizes each layer, bottom first, with the others fixed.
class RateDistortionOptimizer {
 public:
  RateDistortionOptimizer(const Genome& genome, const Target& target, const Settings& settings,
                          const ByteBudget& budget)
      : settings_(settings),
        budget_(budget),
        constraints_(make_constraints(target, settings)),
        size_(genome.canvas),
        source_size_(genome.picture),
        random_(settings.seed),
        root_weights_(size_.area(), 1),
        canvas_(size_.area()),
        residuals_(size_.area()),
        prefix_sums_(Size{size_.width + 2, size_.height}.area()) {
    for (const Color pixel : target.image.pixels) target_.push_back(to_rgb_pixel(to_paint(pixel)));
    for (std::size_t i = 0; i < target.focus.weights.size(); ++i)
      root_weights_[i] = std::sqrt(std::max<float>(target.focus.weights[i], 1));
    const auto [width, height] = size_;
    layers_.push_back(
        {{{{{0, 0}, {width, 0}, {width, height}, {0, height}}}, 4, genome.background}});
    shape_budget_ = budget.max_bytes - budget.measure_bytes(export_genome());
    for (const Shape& shape : genome.shapes) {
      if (const auto polygon = to_grid_polygon(shape)) {
        layers_.push_back({*polygon});
        shape_bytes_ += estimate_bytes(*polygon);
      }
    }
    for (PolygonLayer& layer : layers_) {
      update_fragments(layer, size_);
      const Paint<float> paint = to_paint(layer.polygon.color);
      for (const auto [i, coverage] : layer.fragments)
        canvas_[i].blend(paint.color, paint.alpha * coverage);
    }
  }

  Genome run_sweeps(int sweep_count, const std::function<double()>& get_remaining_seconds) {
    const double total_seconds = get_remaining_seconds();
    for (int sweep = 0; sweep < sweep_count; ++sweep) {
      const double remaining_seconds = get_remaining_seconds();
      if (remaining_seconds <= 0) {
        run_sweep({});  // Byte estimates are valid only after a sweep has quantized the alphas.
        break;
      }
      float progress = static_cast<float>(sweep) / static_cast<float>(sweep_count);
      if (remaining_seconds < total_seconds)
        progress = max(progress, static_cast<float>(1 - remaining_seconds / total_seconds));
      run_sweep({.temperature = 1 - progress,
                 .feedback_gain = 8 * (1 + 3 * square(progress)),
                 .fits_background = sweep % 4 == 0});
      lambda_ *= std::exp(clamp(4 * get_relative_excess(), -0.3F, 0.3F));
    }
    // Final sweeps use the measured size: they lower lambda while bytes are spare, else raise it.
    constexpr double max_overrun_seconds = 0.04;
    for (int sweep = 0; get_remaining_seconds() > -max_overrun_seconds; ++sweep) {
      const int spare_bytes = budget_.max_bytes - budget_.measure_bytes(export_genome());
      shape_budget_ = shape_bytes_ + spare_bytes;
      if (sweep >= 2 && (spare_bytes >= 0 || layers_.size() == 1)) break;
      lambda_ *= spare_bytes > 0 ? 0.3F : 1.5F;
      run_sweep({.enforces_budget = true});
    }
    return export_genome();
  }

 private:
  struct SweepParameters {
    float temperature = 0;
    float feedback_gain = 0;  ///< Of log(lambda) on `get_relative_excess`, within the sweep.
    bool enforces_budget = false;
    bool fits_background = true;  ///< It costs a pass over the canvas, and rarely changes.
  };

  [[nodiscard]] float get_relative_excess() const {
    return static_cast<float>(shape_bytes_ - shape_budget_) /
           static_cast<float>(std::max(shape_budget_, 1));
  }

  [[nodiscard]] Genome export_genome() const {
    Genome genome{size_, source_size_, layers_[0].polygon.color, {}};
    for (const PolygonLayer& layer : layers_ | std::views::drop(1))
      genome.shapes.push_back(to_shape(layer.polygon, settings_.stages[0].vertices));
    return genome;
  }

  void run_sweep(SweepParameters sweep) {
    double error = 1.0 / (255 * 255);  // Keeps lambda positive for an exact image.
    for (std::size_t i = 0; i < canvas_.size(); ++i) {
      residuals_[i] = (canvas_[i] - target_[i]) * root_weights_[i];
      error += residuals_[i].dot(residuals_[i]);
    }
    std::vector<float> transmittance = root_weights_;
    for (PolygonLayer& layer : std::views::reverse(layers_)) {
      layer.first_pixel_index = layer.region.y * size_.width;
      layer.transmittance.assign_range(
          std::span(transmittance)
              .subspan(layer.first_pixel_index, Size{size_.width, layer.region.height}.area()));
      const float alpha = to_paint(layer.polygon.color).alpha;
      for (const auto [i, coverage] : layer.fragments)
        transmittance[i] = max(transmittance[i] * (1 - alpha * coverage), min_transmittance);
    }
    Color& background = layers_[0].polygon.color;
    if (sweep.fits_background && !settings_.background) {
      const RegionMoments<float> moments = remove_layer(layers_[0]);
      if (moments.weight > 1) background = fit_color(moments, {255, 255}, 0);
      add_layer(layers_[0]);
    }
    std::ranges::fill(canvas_, to_rgb_pixel(to_paint(background)));

    const auto error_per_byte = static_cast<float>(error / std::max(shape_budget_, 1));
    for (PolygonLayer& layer : layers_ | std::views::drop(1)) {
      const float feedback =
          std::exp(clamp(sweep.feedback_gain * get_relative_excess(), -2.0F, 2.0F));
      optimize_layer(layer,
                     {error_per_byte * lambda_ * feedback, error_per_byte * sweep.temperature,
                      settings_.stages[0].vertices},
                     sweep.enforces_budget);
    }
    std::erase_if(layers_, [](const auto& layer) { return layer.polygon.vertex_count == 0; });
  }

  /// Sets `vertex_count` to 0 if the polygon's gain does not justify its bytes.
  void optimize_layer(PolygonLayer& layer, AnnealingParameters parameters, bool enforces_budget) {
    GridPolygon& polygon = layer.polygon;
    shape_bytes_ -= estimate_bytes(polygon);
    polygon.color = fit_color(remove_layer(layer), get_short_alpha_range(settings_.stages[0]),
                              parameters.lambda);
    if (enforces_budget)
      parameters.spare_bytes = shape_budget_ - shape_bytes_ - estimate_bytes(polygon);
    const float gain = -anneal_vertices(polygon, compute_prefix_sums(layer), parameters, random_);
    const int bytes = estimate_bytes(polygon);
    // Removal is irreversible, so it uses half of lambda, and only while over the budget.
    const bool is_over_budget = shape_bytes_ + bytes > shape_budget_;
    if (gain <= (is_over_budget ? parameters.lambda * static_cast<float>(bytes) / 2 : 0)) {
      polygon.vertex_count = 0;
      return;
    }
    shape_bytes_ += bytes;
    update_fragments(layer, size_);
    add_layer(layer);
  }

  /// Subtracts the layer from the residuals. Returns the moments of the equivalent problem in which
  /// it is the top layer: the residual is divided by the transmittance, and weighted by its square.
  RegionMoments<float> remove_layer(const PolygonLayer& layer) {
    const Paint<float> paint = to_paint(layer.polygon.color);
    RegionMoments<float> sums{};
    for (const auto [i, coverage] : layer.fragments) {
      const float transmittance = layer.transmittance[i - layer.first_pixel_index];
      const RgbPixel backdrop = canvas_[i];
      const RgbPixel residual = residuals_[i] - (to_rgb_pixel(paint) - backdrop) *
                                                    (paint.alpha * coverage * transmittance);
      residuals_[i] = residual;
      const float weight = coverage * square(transmittance);
      float moments[moment_count];
      compute_moments(backdrop, {backdrop - residual * inverse(transmittance), weight}, moments);
      LIKENESS_UNROLL
      for (int m = 0; m < moment_count; ++m) sums.moments[m] += moments[m];
      sums.weight += weight;
    }
    return RegionMoments<float>{sums};  // A copy, so that the loop accumulates in registers.
  }

  void add_layer(const PolygonLayer& layer) {
    const Paint<float> paint = to_paint(layer.polygon.color);
    for (const auto [i, coverage] : layer.fragments) {
      const RgbPixel backdrop = canvas_[i];
      canvas_[i].blend(paint.color, paint.alpha * coverage);
      residuals_[i] = residuals_[i] -
                      (backdrop - canvas_[i]) * layer.transmittance[i - layer.first_pixel_index];
    }
  }

  /// The best color with one digit per channel. An alpha below 255 costs one byte, or `lambda`.
  [[nodiscard]] Color fit_color(const RegionMoments<float>& sums, AlphaRange alphas,
                                float lambda) const {
    Color best_color;
    float min_cost = std::numeric_limits<float>::infinity();
    for (int level = alphas.min; level <= alphas.max; level += hex_digit_step) {
      const float alpha = static_cast<float>(level) / 255;
      Paint<float> paint = solve_least_squares_paint(sums, alpha, alpha, constraints_).paint;
      for (float& channel : paint.color) channel = snap_channel(channel, constraints_.grid);
      const float* moments = sums.moments;
      const float linear_term = dot3(paint.color, moments) - moments[3];
      const float quadratic_term = sums.weight * dot3(paint.color, paint.color) -
                                   2 * dot3(paint.color, moments + 4) + moments[7];
      const float cost =
          alpha * (alpha * quadratic_term - 2 * linear_term) + (level < 255 ? lambda : 0);
      if (cost < min_cost) best_color = to_color(paint);
      min_cost = min(min_cost, cost);
    }
    return best_color;
  }

  ErrorPrefixSums compute_prefix_sums(const PolygonLayer& layer) {
    const Paint<float> paint = to_paint(layer.polygon.color);
    const Rect region = layer.region;
    const int row_pitch = size_.width + 2;
    for (int y = region.y; y < region.y + region.height; ++y) {
      float sum = prefix_sums_[y * row_pitch + region.x] = 0;
      for (int x = region.x; x < region.x + region.width; ++x) {
        const int i = y * size_.width + x;
        const float opacity = paint.alpha * layer.transmittance[i - layer.first_pixel_index];
        const RgbPixel delta = to_rgb_pixel(paint) - canvas_[i];
        sum += opacity * (2 * delta.dot(residuals_[i]) + opacity * delta.dot(delta));
        prefix_sums_[y * row_pitch + x + 1] = sum;
      }
    }
    return {prefix_sums_, row_pitch, size_, region};
  }

  const Settings& settings_;
  const ByteBudget& budget_;
  const Constraints constraints_;
  const Size size_;
  const Size source_size_;
  Random random_;
  std::vector<PolygonLayer> layers_;  ///< Bottom first; the first is the background.
  int shape_bytes_ = 0;               ///< The sum of the polygons' `estimate_bytes`.
  int shape_budget_ = 0;              ///< The limit on `shape_bytes_`.
  float lambda_ = 0.5F;               ///< In units of the total error divided by `shape_budget_`.
  std::vector<float> root_weights_;   ///< Square roots of the focus weights.
  std::vector<RgbPixel> target_;
  std::vector<RgbPixel> canvas_;     ///< The composite of the layers that the sweep has passed.
  std::vector<RgbPixel> residuals_;  ///< (Composite of all layers - target) × `root_weights_`.
  std::vector<float> prefix_sums_;
};

}  // namespace

AlphaRange get_short_alpha_range(const Stage& stage) {
  const AlphaRange range = stage.alpha.value_or(AlphaRange{});
  return {(range.min + hex_digit_step - 1) / hex_digit_step * hex_digit_step,
          range.max / hex_digit_step * hex_digit_step};
}

bool supports_rate_distortion(const Settings& settings, const Target& target) {
  constexpr int max_shape_count = 250;
  constexpr Size max_canvas{256, 256};
  const Stage& stage = settings.stages.front();
  const AlphaRange alphas = get_short_alpha_range(stage);
  return settings.grid == Grid{1, settings.grid.angle_step, hex_digit_step} &&
         settings.stages.size() == 1 && stage.kinds == std::vector{ShapeKind::polygon} &&
         !stage.min_size && !stage.max_size && stage.min_thickness.value_or(Length{}).value == 0 &&
         alphas.min <= alphas.max && settings.palette.empty() && settings.palette_size == 0 &&
         settings.background.value_or(Color{}).a == 255 && !has_visible_transparency(target) &&
         stage.shapes <= max_shape_count && target.image.size.area() <= max_canvas.area();
}

Genome optimize_rate_distortion(const Genome& genome, const Target& target,
                                const Settings& settings, const ByteBudget& budget, int sweep_count,
                                const std::function<double()>& get_remaining_seconds) {
  return RateDistortionOptimizer(genome, target, settings, budget)
      .run_sweeps(sweep_count, get_remaining_seconds);
}

}  // namespace likeness::engine
