// constraints.hpp: the constraints on genes, and the projection of a gene onto them.
#pragma once
#include "engine/geometry/gene.hpp"
#include "engine/geometry/shape_traits.hpp"
#include "likeness/settings.hpp"

namespace likeness::engine {

struct Interval {
  float low;
  float high;

  template <class T>
  LIKENESS_PORTABLE T operator()(T value) const {
    return clamp(value, low, high);
  }
};

inline constexpr float no_size_limit = 1e9F;

struct StageConstraints {
  Interval alpha;
  Interval size;
  Interval width;
  Interval radius;
  float min_thickness;  ///< 0 for none. `width` and `radius` include it.
  /// `Gene::min_alpha` of a shape that is seeded on an opaque pixel of the target.
  std::uint8_t opaque_min_alpha;
  bool geometry_trainable;  ///< Refine may change the geometry and alpha.
  bool color_trainable;     ///< Refine may change the colour.
};

/// Trivially copyable. Lengths are in canvas pixels.
struct Constraints {
  Vec2<float> canvas;
  Grid grid;
  StageConstraints layers[limits::stages + 1];
  int palette_size;
  float palette[limits::palette][3];
};

LIKENESS_PORTABLE float get_min_alpha(const Gene& gene, const Constraints& constraints) {
  return max(constraints.layers[gene.layer].alpha.low, static_cast<float>(gene.min_alpha) / 255);
}

/// Scales a shape by `factor` about the mean of its points, then adds `translation`.
template <class ShapeTraits, class T>
LIKENESS_PORTABLE void scale_and_translate(ShapeTraits traits, T* p, T factor,
                                           Vec2<T> translation) {
  Vec2<T> center{T(0.0F), T(0.0F)};
  float point_count = 0;
  for (int i = 0; i < traits.count(); ++i) {
    if (traits.get_type(i) == ParameterType::x) center.x = center.x + p[i];
    if (traits.get_type(i) == ParameterType::y) center.y = center.y + p[i];
    if (traits.get_type(i) == ParameterType::y) ++point_count;
  }
  const Vec2<T> shift = center * ((1.0F - factor) * (1 / point_count)) + translation;
  for (int i = 0; i < traits.count(); ++i) {
    if (traits.get_type(i) == ParameterType::x) p[i] = p[i] * factor + shift.x;
    if (traits.get_type(i) == ParameterType::y) p[i] = p[i] * factor + shift.y;
    if (traits.get_type(i) == ParameterType::radius) p[i] = p[i] * factor;
  }
}

template <class ShapeTraits, class T>
LIKENESS_PORTABLE void clamp_parameters(ShapeTraits traits, T* p, const StageConstraints& layer,
                                        const Constraints& constraints) {
  // A point far outside the canvas has no gradient.
  const Vec2<float> margin =
      constraints.canvas * 0.25F + Vec2<float>{2, 2} * max(layer.min_thickness, 1);
  for (int i = 0; i < traits.count(); ++i) {
    switch (traits.get_type(i)) {
      case ParameterType::x: p[i] = clamp(p[i], -margin.x, constraints.canvas.x + margin.x); break;
      case ParameterType::y: p[i] = clamp(p[i], -margin.y, constraints.canvas.y + margin.y); break;
      case ParameterType::radius: p[i] = layer.radius(p[i]); break;
      case ParameterType::width: p[i] = layer.width(p[i]); break;
      case ParameterType::angle: p[i] = p[i] - floor(p[i] * (1.0F / 360)) * 360.0F; break;
    }
  }
}

/// The maximum change in a shape's size or thickness from quantization.
LIKENESS_PORTABLE float get_size_tolerance(const Grid& grid) { return 1.5F * grid.step; }

/// Thickens a shape to `min_thickness` plus the size tolerance, and returns whether that succeeded.
/// `clamp_parameters` already limits radii and widths.
template <class ShapeTraits, class T>
LIKENESS_PORTABLE Mask<T> enforce_thickness(ShapeTraits traits, T* p, const StageConstraints& layer,
                                            const Grid& grid, int max_passes) {
  const float limit = layer.min_thickness + get_size_tolerance(grid);
  T thickness(limit);
  if constexpr (ShapeTraits::has_only_points) {
    for (int pass = 0; layer.min_thickness > 0; ++pass) {
      thickness = traits.make_geometry(p).compute_thickness();
      if (pass == max_passes || !any(thickness < limit)) break;
      traits.thicken(p, limit);
    }
  }
  return thickness >= limit;
}

/// How far `box` extends past the canvas plus `margin` on each side; negative if it is inside.
template <class T>
LIKENESS_PORTABLE T compute_overhang(const Box<T>& box, Vec2<float> canvas, Vec2<float> margin) {
  return max(max(0.0F - box.low.x, box.high.x - canvas.x) - margin.x,
             max(0.0F - box.low.y, box.high.y - canvas.y) - margin.y);
}

/// Shrinks and moves a shape into the canvas plus `margin` on each side.
template <class ShapeTraits, class T>
LIKENESS_PORTABLE void move_into_bounds(ShapeTraits traits, T* p, Vec2<float> canvas,
                                        Vec2<T> margin) {
  const Vec2<T> end = broadcast<T>(canvas) + margin;
  Box<T> box = traits.make_geometry(p).compute_bounds();
  const Vec2<T> extent = box.high - box.low;
  const T excess = max(extent.x / (end.x + margin.x), extent.y / (end.y + margin.y));
  scale_and_translate(traits, p, 1.0F / max(excess, 1.0F), {T(0.0F), T(0.0F)});
  box = traits.make_geometry(p).compute_bounds();
  const Vec2<T> low_excess{max(0.0F - margin.x - box.low.x, 0.0F),
                           max(0.0F - margin.y - box.low.y, 0.0F)};
  const Vec2<T> high_excess{max(box.high.x - end.x, 0.0F), max(box.high.y - end.y, 0.0F)};
  scale_and_translate(traits, p, T(1.0F), low_excess - high_excess);
}

/// Projects `p` onto the constraints. False in the lanes where that fails: discard their `p`.
template <class ShapeTraits, class T>
LIKENESS_PORTABLE Mask<T> constrain_geometry(ShapeTraits traits, T* p,
                                             const StageConstraints& layer,
                                             const Constraints& constraints) {
  const Grid& grid = constraints.grid;
  clamp_parameters(traits, p, layer, constraints);
  const auto is_thick = enforce_thickness(traits, p, layer, grid, 3);
  const bool has_bounds = grid.inside || grid.max_overhang < no_size_limit;
  if (layer.size.low == 0 && layer.size.high == no_size_limit && !has_bounds) {
    return mask_and(is_thick, traits.make_geometry(p).is_valid());
  }
  const T size = max(traits.make_geometry(p).compute_diameter(), 1e-3F);
  scale_and_translate(traits, p, layer.size(size) / size, {T(0.0F), T(0.0F)});
  // Rounding the points, radii and angle moves a side of the bounding box by less than this.
  const T tolerance =
      get_size_tolerance(grid) + layer.size(size) * (grid.angle_step * radians_per_degree / 4);
  const Vec2<float> overhang = constraints.canvas * min(grid.max_overhang, no_size_limit);
  if (has_bounds) {
    const Vec2<T> margin{overhang.x - 0.01F - tolerance, overhang.y - 0.01F - tolerance};
    move_into_bounds(traits, p, constraints.canvas, margin * T(grid.inside ? 0.0F : 1.0F));
  }
  clamp_parameters(traits, p, layer, constraints);
  const auto geometry = traits.make_geometry(p);
  const auto has_size =
      abs(layer.size(geometry.compute_diameter()) - geometry.compute_diameter()) < 0.004F;
  const auto is_in_bounds =
      compute_overhang(geometry.compute_bounds(), constraints.canvas, overhang) + tolerance <= 0.0F;
  return mask_and(mask_and(geometry.is_valid(), enforce_thickness(traits, p, layer, grid, 0)),
                  mask_and(has_size, is_in_bounds));
}

/// As above, for a gene of any kind.
LIKENESS_PORTABLE_LARGE bool constrain_geometry(Gene& gene, const Constraints& constraints) {
  return dispatch_shape_kind(gene, [&](auto traits) {
    return constrain_geometry(traits, gene.geometry, constraints.layers[gene.layer], constraints);
  });
}

LIKENESS_PORTABLE float get_grid_step(ParameterType type, const Grid& grid) {
  return type == ParameterType::angle ? grid.angle_step : grid.step;
}

/// Divides last, so that a multiple of 0.01 is the float that its decimal text would give.
LIKENESS_PORTABLE float snap(float value, float step) {
  const float steps_per_unit = round(1 / step);
  const float steps = round(value / step) + 0.0F;
  return abs(steps_per_unit * step - 1) < 1e-6F ? steps / steps_per_unit : steps * step;
}

LIKENESS_PORTABLE float snap_channel(float channel, const Grid& grid) {
  const auto step = static_cast<float>(grid.color_step);
  return level_to_channel(min(round((channel + 0.5F) * 255 / step) * step, 255.0F));
}

/// Rounds the trainable parameters to the grid, as they are exported.
LIKENESS_PORTABLE_LARGE Gene quantize_gene(Gene gene, const Constraints& constraints) {
  const StageConstraints& layer = constraints.layers[gene.layer];
  if (layer.color_trainable) {
    for (float& channel : gene.paint.color) channel = snap_channel(channel, constraints.grid);
  }
  if (!layer.geometry_trainable) return gene;
  gene.paint.alpha = round(gene.paint.alpha * 255) * (1.0F / 255);
  dispatch_shape_kind(gene, [&](auto traits) {
    for (int i = 0; i < traits.count(); ++i) {
      // A width that the user fixed is exported as given, even on a coarse grid.
      const bool is_fixed =
          traits.get_type(i) == ParameterType::width && layer.width.low == layer.width.high;
      const float step = is_fixed ? 0.01F : get_grid_step(traits.get_type(i), constraints.grid);
      gene.geometry[i] = snap(gene.geometry[i], step);
      if (traits.get_type(i) == ParameterType::width)
        gene.geometry[i] = max(gene.geometry[i], step);
    }
  });
  return gene;
}

}  // namespace likeness::engine
