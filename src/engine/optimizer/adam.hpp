// adam.hpp: one Adam step on one gene.
#pragma once
#include "engine/geometry/constraints.hpp"
#include "engine/optimizer/gradient.hpp"
#include "engine/optimizer/optimizer_config.hpp"

namespace likeness::engine {

/// The decay rate of the first and second moments.
inline constexpr float adam_beta = 0.9F;

/// The values that depend only on the step index.
struct AdamStepParameters {
  float learning_rate_scale;  ///< Includes the bias correction and the warm-up.
  float quantization_progress;
  float decay;  ///< `adam_beta`, or 0 at step 0, which resets the moments.

  LIKENESS_PORTABLE AdamStepParameters(const OptimizerConfig& config, int step)
      : decay(step == 0 ? 0 : adam_beta) {
    constexpr float warm_up_steps = 5;
    const auto step_count = static_cast<float>(step + 1);
    const float progress = step_count / static_cast<float>(config.steps);
    learning_rate_scale =
        config.learning_rate_scale.at(progress - 0.5F / static_cast<float>(config.steps)) *
        min(step_count / warm_up_steps, 1.0F) *
        inverse_sqrt(1 - exp2f(log2f(adam_beta) * step_count));
    quantization_progress = config.quantization_progress.at(progress);
  }
};

/// The first and second moments, in the order of the gradient sums.
struct alignas(16) AdamState {
  float mean[paint_sum_count + max_parameters];
  float mean_square[paint_sum_count + max_parameters];
  float mean_product[max_parameters / 2];  ///< Of each point's x and y derivatives.
};

/// Full second-order steps per shape gain nothing over this at equal cost.
class Optimizer {
 public:
  LIKENESS_PORTABLE Optimizer(const OptimizerConfig& config,
                              const AdamStepParameters& step_parameters,
                              const Constraints& constraints)
      : config_(config), step_(step_parameters), constraints_(constraints) {}

  /// `sums` are the gene's gradient sums over the whole canvas.
  LIKENESS_PORTABLE void step(Gene& gene, AdamState& state, const float* sums) const {
    dispatch_shape_kind(gene, [&](auto traits) { step(traits, gene, state, sums); });
  }

  template <class ShapeTraits>
  LIKENESS_PORTABLE void step(ShapeTraits traits, Gene& gene, AdamState& state,
                              const float* sums) const {
    const StageConstraints& layer = constraints_.layers[gene.layer];
    // A channel within this distance of the grid is quantized.
    const auto color_step = static_cast<float>(constraints_.grid.color_step);
    const float snap_distance =
        get_quantization_progress(color_step * (1.0F / 16)) * color_step * (0.5F / 255);
    for (int c = 0; layer.color_trainable && c < 3; ++c) {
      float& channel = gene.paint.color[c];
      const float updated = channel - color_learning_rate * compute_step(state, c, sums[c]);
      const float snapped = snap_distance > 0 ? snap_channel(channel, constraints_.grid) : 0;
      channel = abs(channel - snapped) < snap_distance ? snapped : clamp(updated, -0.5F, 0.5F);
    }
    if (!layer.geometry_trainable) return;
    // Below an alpha of 1/4 the step is proportional to alpha, which a full step would exceed.
    const float learning_rate = alpha_learning_rate * min(4 * gene.paint.alpha, 1.0F);
    gene.paint.alpha = clamp(gene.paint.alpha - learning_rate * compute_step(state, 3, sums[3]),
                             get_min_alpha(gene, constraints_), layer.alpha.high);
    update_geometry(traits, gene, state, sums + paint_sum_count);
  }

 private:
  static constexpr float color_learning_rate = 0.02F;
  static constexpr float alpha_learning_rate = 0.05F;
  static constexpr float point_learning_rate = 4;  ///< In pixels, for a shape of 40 × 40.
  static constexpr float epsilon = 1e-10F;

  /// Scales the step by (`mean_square` / `reference_gradient_magnitude`² + 0.02)^(-1/4), so that
  /// high-contrast edges, where it costs more, oscillate less.
  [[nodiscard]] LIKENESS_PORTABLE float get_step_scale(float mean_square) const {
    return sqrt(
        inverse_sqrt(mean_square * inverse(square(config_.reference_gradient_magnitude)) + 0.02F));
  }

  LIKENESS_PORTABLE float update_moving_average(float& mean, float value) const {
    return mean = mean * step_.decay + value * (1 - adam_beta);
  }

  /// Updates the moments of parameter `i`, and returns its step for a learning rate of 1.
  LIKENESS_PORTABLE float compute_step(AdamState& state, int i, float gradient) const {
    const float second_moment =
        update_moving_average(state.mean_square[i], square(gradient)) + epsilon;
    return step_.learning_rate_scale * update_moving_average(state.mean[i], gradient) *
           inverse_sqrt(second_moment) * (i < paint_sum_count ? 1 : get_step_scale(second_moment));
  }

  /// The same for a point, preconditioned by its gradient's covariance. The step is longer along
  /// the minor axis, so that a vertex slides along a high-contrast edge.
  LIKENESS_PORTABLE Vec2<float> compute_step(AdamState& state, int i, Vec2<float> gradient) const {
    const Vec2<float> mean{update_moving_average(state.mean[i], gradient.x),
                           update_moving_average(state.mean[i + 1], gradient.y)};
    const float xx = update_moving_average(state.mean_square[i], square(gradient.x));
    const float yy = update_moving_average(state.mean_square[i + 1], square(gradient.y));
    const float xy = update_moving_average(state.mean_product[(i - paint_sum_count) / 2],
                                           gradient.x * gradient.y);

    const float second_moment = (xx + yy) / 2 + epsilon;
    const Vec2<float> anisotropy = Vec2<float>{(xx - yy) / 2, xy} * inverse(second_moment);
    const float eccentricity = length(anisotropy) + 1e-9F;
    const auto get_axis_scale = [&](float variance) {
      const float whitening = inverse_sqrt(max(variance, 0.0F) + 1e-3F);
      return whitening * sqrt(whitening);
    };
    const float major_axis_scale = get_axis_scale(1 + eccentricity);
    const float minor_axis_scale = get_axis_scale(1 - eccentricity);
    // The mean, reflected about the major axis.
    const Vec2<float> reflected =
        Vec2<float>{dot(anisotropy, mean), cross(mean, anisotropy)} * inverse(eccentricity);
    return (mean * (major_axis_scale + minor_axis_scale) +
            reflected * (major_axis_scale - minor_axis_scale)) *
           (step_.learning_rate_scale * inverse_sqrt(second_moment) / 2 *
            get_step_scale(second_moment));
  }

  /// From 0 to 1. It starts later on a finer grid, where `coarseness` is below 1.
  [[nodiscard]] LIKENESS_PORTABLE float get_quantization_progress(float coarseness) const {
    return max(1 - (1 - step_.quantization_progress) * inverse(min(coarseness, 1.0F)), 0.0F);
  }

  /// Quantizes the parameters one at a time, the most sensitive first, so that the free ones
  /// compensate for the rounding. Returns the bit mask of the quantized parameters.
  template <class ShapeTraits>
  LIKENESS_PORTABLE unsigned quantize_next_parameter(ShapeTraits traits, Gene& gene,
                                                     const AdamState& state) const {
    const float progress = get_quantization_progress(constraints_.grid.step * 2);
    if (progress == 0) return 0;
    const float degrees_per_pixel = get_degrees_per_pixel(traits.make_geometry(gene.geometry));
    const auto quantize_parameter = [&](int i) {
      return snap(gene.geometry[i], get_grid_step(traits.get_type(i), constraints_.grid));
    };
    unsigned quantized_mask = 0;
    // The offset by depth staggers the shapes, so that neighbours compensate too.
    float pending_count = 1.1F * progress * static_cast<float>(traits.count()) -
                          get_fractional_part(gene.depth * 0.618F);
    int next_index = -1;
    float max_second_moment = -1;
    for (int i = 0; i < traits.count(); ++i) {
      const float second_moment =
          state.mean_square[paint_sum_count + i] *
          inverse(square(get_parameter_scale(traits.get_type(i), degrees_per_pixel)));
      if (quantize_parameter(i) == gene.geometry[i]) {
        quantized_mask |= 1U << i;
        --pending_count;
      } else if (second_moment > max_second_moment) {
        max_second_moment = second_moment;
        next_index = i;
      }
    }
    for (int i = 0; i < traits.count(); ++i) {
      if (i != next_index || pending_count <= 0) continue;
      gene.geometry[i] = quantize_parameter(i);
      quantized_mask |= 1U << i;
    }
    return quantized_mask;
  }

  LIKENESS_PORTABLE static float get_fractional_part(float value) { return value - floor(value); }

  /// A parameter's step size, relative to a coordinate's.
  LIKENESS_PORTABLE static float get_parameter_scale(ParameterType type, float degrees_per_pixel) {
    if (type == ParameterType::angle) return degrees_per_pixel;
    return type == ParameterType::x || type == ParameterType::y ? 1 : 0.5F;
  }

  template <class ShapeTraits>
  LIKENESS_PORTABLE void update_geometry(ShapeTraits traits, Gene& gene, AdamState& state,
                                         const float* sums) const {
    float gradients[ShapeTraits::capacity];
    compute_parameter_gradient(traits, gene.geometry, sums, gradients);
    const unsigned quantized_mask = quantize_next_parameter(traits, gene, state);
    const auto is_free = [quantized_mask](int i) { return ((quantized_mask >> i) & 1U) == 0; };
    for (int i = 0; i < traits.count(); ++i) gradients[i] = is_free(i) ? gradients[i] : 0;
    const auto geometry = traits.make_geometry(gene.geometry);
    // More vertices make shorter edges, which the same step would fold over.
    const float vertex_scale =
        ShapeTraits::has_vertex_count ? 6.0F / static_cast<float>(traits.count()) : 1.0F;
    const float learning_rate = point_learning_rate * vertex_scale *
                                sqrt(sqrt(sqrt(geometry.compute_area() * (1.0F / 1600) + 1e-3F)));

    float steps[ShapeTraits::capacity] = {};
    for (int i = 0; i < traits.count(); ++i) {
      if (traits.get_type(i) == ParameterType::x) continue;
      if (traits.get_type(i) == ParameterType::y) {
        const Vec2<float> step = compute_step(state, paint_sum_count + i - 1,
                                              Vec2<float>{gradients[i - 1], gradients[i]});
        steps[i - 1] = step.x;
        steps[i] = step.y;
      } else {
        const float scale =
            get_parameter_scale(traits.get_type(i), get_degrees_per_pixel(geometry));
        steps[i] = scale * compute_step(state, paint_sum_count + i, gradients[i] * scale);
      }
    }

    float updated[ShapeTraits::capacity] = {};
    for (int i = 0; i < traits.count(); ++i) {
      updated[i] = gene.geometry[i] - (is_free(i) ? learning_rate * steps[i] : 0);
    }
    if (!constrain_geometry(traits, updated, constraints_.layers[gene.layer], constraints_)) return;
    for (int i = 0; i < traits.count(); ++i) gene.geometry[i] = updated[i];
  }

  const OptimizerConfig& config_;
  const AdamStepParameters& step_;
  const Constraints& constraints_;
};

}  // namespace likeness::engine
