// mutation.hpp: the classic operators, which never evaluate the loss. Both need `sort_genes` after.
#pragma once
#include "engine/geometry/gene_conversion.hpp"
#include "engine/operators/painting_order.hpp"
#include "engine/operators/seeding.hpp"

namespace likeness::engine {

/// Above every existing gene, and exact in a float.
inline constexpr float top_depth = 1 << 20;

/// A shape of the lowest alpha, in the target's color at its center.
LIKENESS_PORTABLE Gene make_random_gene(const OperatorContext& context, Random& random) {
  const Vec2<float> canvas = context.constraints->canvas;
  const Vec2<float> center{random.uniform_real(0, canvas.x), random.uniform_real(0, canvas.y)};
  const Color pixel = context.get_target_color(center);
  Gene gene = sample_kind(context.config, random);
  gene.depth = top_depth;
  gene.paint = to_paint(pixel.a == 0 ? Color{} : pixel);
  snap_to_palette(gene.paint.color, *context.constraints);
  seed_gene(gene, center, context, random);
  return gene;
}

LIKENESS_PORTABLE void mutate_geometry(Gene& gene, const OperatorContext& context, Random& random) {
  Gene mutant = gene;
  dispatch_shape_kind(mutant,
                      [&](auto traits) { perturb_geometry(traits, mutant.geometry, random); });
  for (int i = 0; i < max_parameters; ++i) {
    const float offset = mutant.geometry[i] - gene.geometry[i];
    mutant.geometry[i] = gene.geometry[i] + offset * context.config.mutation_scale;
  }
  if (constrain_geometry(mutant, *context.constraints)) gene = mutant;
}

LIKENESS_PORTABLE void mutate_paint(Gene& gene, const OperatorContext& context, Random& random) {
  const Constraints& constraints = *context.constraints;
  const StageConstraints& stage = constraints.layers[gene.layer];
  const float range = (0.02F + 0.3F * square(random.uniform())) * context.config.mutation_scale;
  if (stage.color_trainable) {
    for (float& channel : gene.paint.color) {
      channel = clamp(channel + random.uniform_real(-range, range), -0.5F, 0.5F);
    }
  }
  if (!stage.geometry_trainable) return;
  gene.paint.alpha = clamp(gene.paint.alpha + random.uniform_real(-range, range),
                           get_min_alpha(gene, constraints), stage.alpha.high);
  if (constraints.palette_size > 0 && random.bernoulli(0.5F)) {
    const float* entry = constraints.palette[random.uniform_int(constraints.palette_size)];
    for (int c = 0; c < 3; ++c) gene.paint.color[c] = entry[c];
  }
}

/// Perturbs, recolors, restacks or replaces one random gene, and another with probability 1/4.
template <class Executor>
void mutate_genes(Executor& executor, GenomeBatch genomes, OperatorContext context) {
  executor.for_each(genomes.size, 1, [=] LIKENESS_KERNEL(int genome, int) {
    if (!context.plans[genome].mutates) return;
    Random random = context.plans[genome].fork_random(Operator::mutate);
    do {
      Gene& gene = genomes[genome][random.uniform_int(genomes.counts[genome])];
      const float choice = random.uniform();
      if (choice < 0.3F || !context.constraints->layers[gene.layer].geometry_trainable) {
        mutate_paint(gene, context, random);
      } else if (choice < 0.85F || gene.layer != context.config.layer) {
        mutate_geometry(gene, context, random);
      } else if (choice < 0.93F) {
        const LayerRange layer = context.find_layer(genomes, genome);
        gene.depth = static_cast<float>(layer.begin + random.uniform_int(layer.size() + 1)) - 0.5F;
      } else {
        gene = make_random_gene(context, random);
      }
    } while (random.bernoulli(0.25F));
  });
}

/// Removes random shapes until the layer has `VariationConfig::shape_count`, or adds them unless
/// growth will.
template <class Executor>
void resize_layer_randomly(Executor& executor, GenomeBatch genomes, OperatorContext context) {
  executor.for_each(genomes.size, 1, [=] LIKENESS_KERNEL(int genome, int) {
    if (!context.plans[genome].resizes_randomly) return;
    Random random = context.plans[genome].random.fork(operator_count);
    Gene* genes = genomes[genome];
    const LayerRange layer = context.find_layer(genomes, genome);
    int shape_count = layer.size();
    while (shape_count > context.config.shape_count) {
      float& depth = genes[layer.begin + random.uniform_int(layer.size())].depth;
      shape_count -= depth != removed_depth ? 1 : 0;
      depth = removed_depth;
    }
    if (context.plans[genome].grows) return;
    int& gene_count = genomes.counts[genome];
    for (; shape_count < context.config.shape_count && gene_count < genomes.capacity;
         ++shape_count) {
      genes[gene_count++] = make_random_gene(context, random);
    }
  });
}

}  // namespace likeness::engine
