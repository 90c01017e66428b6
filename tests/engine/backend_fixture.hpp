// backend_fixture.hpp: a back end, and the targets that exercise its code paths.
#pragma once
#include <array>
#include <memory>
#include <tuple>

#include "engine/backend/backend.hpp"
#include "engine/evolution/make_constraints.hpp"
#include "engine/evolution/make_problem.hpp"
#include "engine/geometry/gene_conversion.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace likeness::test {

struct BackendFixture {
  engine::Problem problem;
  engine::Constraints constraints;
  std::unique_ptr<engine::Backend> backend;

  BackendFixture(const Target& target, Device device, engine::PoolSize size = {1, 8, 1})
      : problem(engine::make_problem(target, {})),
        constraints(engine::make_constraints(target, {})),
        backend(device == cpu ? make_cpu_backend(problem, size)
                              : make_cuda_backend(problem, size, 0)) {
    constraints.layers[1].width = {1, 8};
    backend->set_constraints(constraints);
  }

  [[nodiscard]] std::vector<engine::OffspringResult> produce_offspring(
      std::span<const engine::OffspringPlan> plans,
      const engine::VariationConfig& config = {}) const {
    std::vector<engine::OffspringResult> results(plans.size());
    backend->produce_offspring(plans, config, {}, results);
    return results;
  }

  /// Varies `genes` in slot 0.
  [[nodiscard]] engine::Genes vary_genes(engine::GeneSpan genes, const engine::OffspringPlan& plan,
                                         const engine::VariationConfig& config = {}) const {
    backend->upload(0, genes);
    std::ignore = produce_offspring({&plan, 1}, config);
    return backend->download(0);
  }

  [[nodiscard]] engine::Score score(engine::GeneSpan genes) const {
    backend->upload(0, genes);
    return produce_offspring(std::array<engine::OffspringPlan, 1>{}).front().score;
  }

  /// The weighted squared error, with channels on [0, 1].
  [[nodiscard]] double compute_loss(engine::GeneSpan genes) const {
    return static_cast<double>(score(genes).objective) / (2 * 255 * 255) * problem.weight_scale;
  }
};

inline engine::Genes to_genes(const Genome& genome) {
  engine::Genes genes{engine::make_background_gene(genome.background, genome.canvas)};
  for (const Shape& shape : genome.shapes) {
    genes.push_back(engine::to_gene(shape, static_cast<float>(genes.size())));
  }
  return genes;
}

/// `variant` 0 is opaque and unweighted, 1 is weighted, and 2 has transparency.
inline Target make_target_variant(Size size, int variant) {
  if (variant == 2) return {make_logo_image(size), size};
  return {make_scene_image(size), size,
          variant == 1 ? box_focus(size, {20, 10, 40, 30}) : WeightMap{}};
}

inline Color choose_background(const Target& target) {
  return target.image.has_transparency() ? Color{0, 0, 0, 0} : Color{90, 100, 110};
}

}  // namespace likeness::test
