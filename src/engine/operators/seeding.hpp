// seeding.hpp: new random shapes.
#pragma once
#include "engine/operators/batch.hpp"

namespace likeness::engine {

/// Points go round the center in order, so that a polygon's edges don't cross. With an
/// `irregularity` of 0 the shape is regular, which satisfies any constraints.
template <class Traits>
LIKENESS_PORTABLE void sample_geometry(Traits traits, float* p, Vec2<float> center, float radius,
                                       float irregularity, const StageConstraints& stage,
                                       Random& random) {
  float point_count = 0;
  for (int i = 0; i < traits.count(); ++i) {
    point_count += traits.get_type(i) == ParameterType::x ? 1 : 0;
  }
  const bool is_stroke = traits.get_type(traits.count() - 1) == ParameterType::width;
  const float spacing = is_stroke ? 180 / (point_count - 1) : 360 / point_count;
  const float rotation = random.uniform_real(0, 360);
  const float aspect_ratio = 1 - irregularity * random.uniform_real(0, 0.8F);
  const Vec2<float> major_axis{cos_degrees(rotation), sin_degrees(rotation)};
  const Vec2<float> minor_axis = Vec2<float>{-major_axis.y, major_axis.x} * aspect_ratio;

  float degrees = 0;
  for (int i = 0; i < traits.count(); ++i) {
    const ParameterType type = traits.get_type(i);
    if (type == ParameterType::x) {
      const float angle = degrees + irregularity * spacing * random.uniform_real(-0.3F, 0.3F);
      const Vec2<float> offset = major_axis * cos_degrees(angle) + minor_axis * sin_degrees(angle);
      const Vec2<float> point = point_count == 1 ? center : center + offset * radius;
      p[i] = point.x;
      p[i + 1] = point.y;
      degrees += spacing;
    }
    if (type == ParameterType::radius) {
      p[i] = radius * 0.7F * (traits.get_type(i - 1) == ParameterType::radius ? aspect_ratio : 1);
    }
    if (type == ParameterType::angle) p[i] = rotation;
    if (type == ParameterType::width) p[i] = stage.width(radius * random.uniform() / 2);
  }
}

/// A gene of one of the stage's kinds, without geometry. Kinds with more parameters are drawn far
/// more often, since they take longer to climb and gain more from refinement.
LIKENESS_PORTABLE Gene sample_kind(const VariationConfig& config, Random& random) {
  Gene gene{};
  float total_weight = 0;
  for (int id = 0; id < kind_count; ++id) {
    if (((config.kind_mask >> id) & 1U) == 0) continue;
    Gene option{};
    option.kind = static_cast<ShapeKind>(id);
    if (dispatch_shape_kind(option, [](auto traits) { return traits.has_vertex_count; })) {
      option.vertices = static_cast<std::uint8_t>(config.polygon_vertex_count);
    }
    const float weight = square(square(min(static_cast<float>(get_parameter_count(option)), 8.0F)));
    total_weight += weight;
    if (random.bernoulli(weight / total_weight)) gene = option;
  }
  gene.layer = static_cast<std::uint8_t>(config.layer);
  return gene;
}

/// Samples a square about `center` on a 3 × 3 grid.
LIKENESS_PORTABLE bool is_target_opaque(Vec2<float> center, float radius,
                                        const OperatorContext& context) {
  bool is_opaque = true;
  for (int row = -1; row <= 1; ++row) {
    for (int column = -1; column <= 1; ++column) {
      const Vec2<float> point{max(center.x + static_cast<float>(column) * radius, 0.0F),
                              max(center.y + static_cast<float>(row) * radius, 0.0F)};
      is_opaque = is_opaque && context.get_target_color(point).a == 255;
    }
  }
  return is_opaque;
}

/// Gives the gene a geometry of any scale about `center`, and its lowest alpha.
LIKENESS_PORTABLE_LARGE void seed_gene(Gene& gene, Vec2<float> center,
                                       const OperatorContext& context, Random& random) {
  const Constraints& constraints = *context.constraints;
  const StageConstraints& stage = constraints.layers[gene.layer];
  // Sizes that followed the last accepted shapes would diverge, so every scale is always sampled.
  const float min_size = max(4.0F, 2 * stage.min_thickness);
  const float longer_side = max(constraints.canvas.x, constraints.canvas.y);
  const float min_radius = stage.size(min_size) / 2;
  // Among many shapes, a seed that spans the canvas rarely wins, and it is the slowest to climb.
  const float relative_size =
      clamp(3.2F / sqrtf(static_cast<float>(context.config.total_shape_count)), 0.2F, 0.8F);
  const float max_radius = stage.size(max(relative_size * longer_side, min_size)) / 2;
  const float radius = min_radius * powf(max_radius / min_radius, random.uniform());
  if (is_target_opaque(center, radius, context)) gene.min_alpha = stage.opaque_min_alpha;
  gene.paint.alpha = get_min_alpha(gene, constraints);
  for (int attempt = 0; attempt < 3; ++attempt) {
    dispatch_shape_kind(gene, [&](auto traits) {
      sample_geometry(traits, gene.geometry, center, radius, attempt < 2 ? 1.0F : 0.0F, stage,
                      random);
    });
    if (constrain_geometry(gene, constraints)) return;
  }
}

/// Turns a triangle into the polygon with the same outline, by halving its longest edges.
LIKENESS_PORTABLE void subdivide_edges(Gene& gene, int vertex_count) {
  Polygon<float, limits::vertices> polygon{{}, 3};
  for (int i = 0; i < polygon.count(); ++i) polygon.values[i] = gene.geometry[i];
  for (; polygon.vertex_count < vertex_count; ++polygon.vertex_count) {
    int longest = 0;
    for (int i = 1; i < polygon.vertex_count; ++i) {
      if (length(polygon.get_edge(i)) > length(polygon.get_edge(longest))) longest = i;
    }
    const Vec2<float> midpoint = polygon.get_vertex(longest) + polygon.get_edge(longest) * 0.5F;
    const int inserted = 2 * (longest + 1);
    for (int i = polygon.count() - 1; i >= inserted; --i) polygon.values[i + 2] = polygon.values[i];
    polygon.values[inserted] = midpoint.x;
    polygon.values[inserted + 1] = midpoint.y;
  }
  gene.kind = ShapeKind::polygon;
  gene.vertices = static_cast<std::uint8_t>(vertex_count);
  for (int i = 0; i < polygon.count(); ++i) gene.geometry[i] = polygon.values[i];
}

}  // namespace likeness::engine
