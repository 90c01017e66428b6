// backend_test.cpp: each back end's results, against the renderer's.
#include <numeric>

#include "backend_fixture.hpp"
#include "fixtures.hpp"
#include "likeness/fitness.hpp"
#include "likeness/render.hpp"
#include "measure/simd_targets.hpp"

namespace likeness::test {
namespace {

using namespace engine;

/// Neither side is a multiple of the tile size.
constexpr Size backend_canvas{101, 67};

}  // namespace

TEST_ON_EACH_DEVICE("a score is the error of the rendered genome") {
  const Target target = make_target_variant(backend_canvas, GENERATE(0, 1, 2));
  std::vector<Genes> populations;
  std::vector<double> expected;
  for (const int shapes : {0, 1, 31, 32, 1100, 64}) {
    const Genome genome =
        make_random_genome(backend_canvas, shapes, choose_background(target), shapes);
    populations.push_back(to_genes(genome));
    expected.push_back(
        static_cast<double>(composited_error(render(genome, backend_canvas), target.image)));
  }
  for_each_simd_target(device, [&] {
    const BackendFixture fixture(target, device, {6, 1101, 4});
    std::vector<OffspringPlan> plans;
    for (int slot = 0; slot < std::ssize(populations); ++slot) {
      fixture.backend->upload(slot, populations[slot]);
      plans.push_back({.slot = slot, .parent_slot = slot});
    }
    const std::vector<OffspringResult> results = fixture.produce_offspring(plans);
    for (std::size_t i = 0; i < results.size(); ++i) {
      // Fused multiply-adds round a few pixels the other way.
      CHECK(static_cast<double>(results[i].score.twice_error) / 2 ==
            Approx(expected[i]).epsilon(2e-4));
    }
  });
}

TEST_ON_EACH_DEVICE("offspring do not depend on the batch that they are produced in") {
  constexpr int offspring_count = 11;
  const Target target = make_target_variant(backend_canvas, GENERATE(0, 2));
  const auto produce_scores = [&](int max_batch_size) {
    const BackendFixture fixture(target, device, {2 + offspring_count, 31, max_batch_size});
    std::vector<OffspringPlan> plans;
    for (int i = 0; i < offspring_count; ++i) {
      if (i < 2)
        fixture.backend->upload(i, to_genes(make_random_genome(backend_canvas, 20 + 10 * i,
                                                               choose_background(target), i)));
      plans.push_back({.slot = 2 + i,
                       .parent_slot = i % 2,
                       .mate_slot = i % 3 == 0 ? 1 - i % 2 : OffspringPlan::no_mate,
                       .pruned_shape_count = i % 4 == 0 ? OffspringPlan::no_pruning : 10 + i,
                       .mutates = i % 5 < 2,
                       .reorders = i % 2 == 0,
                       .grows = i != 7,
                       .resizes_randomly = true,
                       .refines = i != 4,
                       .random = Random(i)});
    }
    const VariationConfig config{.shape_count = 30,
                                 .total_shape_count = 30,
                                 .optimizer = {3, Precision::quick, {0.3F, 0.1F}}};
    std::vector<std::uint64_t> scores;
    for (const OffspringResult& result : fixture.produce_offspring(plans, config)) {
      CHECK(result.gene_count == 31);
      scores.push_back(result.score.objective);
    }
    return scores;
  };
  const std::vector<std::uint64_t> expected = produce_scores(1);
  CHECK(produce_scores(4) == expected);
  CHECK(produce_scores(offspring_count) == expected);
}

TEST_ON_EACH_DEVICE("a mutant's score is that of the whole genome, whichever tiles are reused") {
  constexpr int offspring_count = 40;
  const Target target = make_target_variant(backend_canvas, 0);
  const BackendFixture fixture(target, device, {2 + offspring_count, 13, 16});
  std::vector<OffspringPlan> plans;
  for (int slot = 0; slot < 2; ++slot) {
    fixture.backend->upload(
        slot, to_genes(make_random_genome(backend_canvas, 12, choose_background(target), slot)));
    plans.push_back({.slot = slot, .parent_slot = slot});
  }
  std::ignore = fixture.produce_offspring(std::exchange(plans, {}));
  for (int i = 0; i < offspring_count; ++i) {
    plans.push_back({.slot = 2 + i,
                     .mate_slot = i % 2 == 0 ? 1 : OffspringPlan::no_mate,
                     .mutates = true,
                     .random = Random(i)});
  }
  const std::vector<OffspringResult> results = fixture.produce_offspring(plans);
  for (int i = 0; i < offspring_count; ++i) {
    CHECK(results[i].score.objective ==
          BackendFixture(target, device).score(fixture.backend->download(2 + i)).objective);
  }
}

TEST_ON_EACH_DEVICE("a tile with thousands of shapes is scored and pruned like any other") {
  constexpr Size canvas{20, 12};
  const Target target = make_target_variant(canvas, 0);
  const Genome genome = make_random_genome(canvas, 5000, choose_background(target));
  const BackendFixture fixture(target, device);
  const auto expected = static_cast<double>(composited_error(render(genome, canvas), target.image));
  CHECK(static_cast<double>(fixture.score(to_genes(genome)).twice_error) / 2 ==
        Approx(expected).epsilon(2e-3));
  CHECK(fixture.vary_genes(to_genes(genome), {.pruned_shape_count = 4500}).size() == 4501);
}

TEST_ON_EACH_DEVICE("loss deltas match removing a shape and swapping two") {
  const Target target = make_target_variant(backend_canvas, GENERATE(0, 1, 2));
  const Genes genes = to_genes(make_random_genome(backend_canvas, 12, choose_background(target)));
  for_each_simd_target(device, [&] {
    const BackendFixture fixture(target, device);
    const double loss = fixture.compute_loss(genes);
    const std::vector<LossDelta> loss_deltas = fixture.backend->compute_loss_deltas(0);
    // Loss deltas use approximate coverage, and the score uses exact coverage on 8-bit pixels.
    const auto approximate_delta = [&](GeneSpan changed) {
      return Approx(fixture.compute_loss(changed) - loss).epsilon(0.03).margin(0.002 * loss);
    };
    int adjacent_pair_count = 0;
    for (int i = 1; i < std::ssize(genes); ++i) {
      Genes changed = genes;
      CHECK(loss_deltas[i].swap_candidate_index < i);
      if (i > 1 && loss_deltas[i].swap_candidate_index == i - 1) {
        ++adjacent_pair_count;
        std::swap(changed[i], changed[i - 1]);
        CHECK(loss_deltas[i].swap == approximate_delta(changed));
      }
      changed = genes;
      changed.erase(changed.begin() + i);
      CHECK(loss_deltas[i].removal == approximate_delta(changed));
    }
    CHECK(adjacent_pair_count > 0);
  });
}

TEST_ON_EACH_DEVICE("a candidate's predicted gain matches its loss reduction") {
  const Target target = make_target_variant(backend_canvas, GENERATE(0, 1, 2));
  const Genes genes{make_background_gene(choose_background(target), backend_canvas)};
  for_each_simd_target(device, [&] {
    const BackendFixture fixture(target, device);
    const double loss = fixture.compute_loss(genes);

    Random random(5);
    std::vector<Candidate> candidates;
    for (const ShapeKind kind : shape_kinds()) {
      Shape shape = make_random_shape(kind, backend_canvas, random);
      if (kind == ShapeKind::polygon) shape = {kind, 4, 0, {}, {30, 20, 60, 22, 58, 40, 33, 45}};
      candidates.push_back({to_gene(shape, 0), 0, random, 0, Candidate::Status::pending});
    }
    const std::vector<float> cells = fixture.backend->climb(0, candidates, {60, 24, 96, 0});
    CHECK(std::accumulate(cells.begin(), cells.end(), 0.0) == Approx(loss).epsilon(1e-3));
    CHECK(std::ranges::max(candidates, {}, &Candidate::gain).gain > 0.1 * loss);
    for (const Candidate& candidate : candidates) {
      CAPTURE(name_of(candidate.gene.kind));
      // Spans have hard edges, where the shape has soft ones. That matters most to a stroke.
      CHECK(loss - fixture.compute_loss(Genes{genes[0], candidate.gene}) ==
            Approx(candidate.gain).epsilon(0.25).margin(0.005 * loss));
    }
  });
}

TEST_ON_EACH_DEVICE("gradient descent recovers a displaced shape") {
  const ShapeKind kind = GENERATE(from_range(get_all_kinds()));
  const std::uint8_t alpha = GENERATE(160, 255);
  CAPTURE(name_of(kind), alpha);
  Random random(6);
  Genome expected_genome{backend_canvas,
                         backend_canvas,
                         {20, 30, 40},
                         {make_random_shape(kind, backend_canvas, random)}};
  expected_genome.shapes[0].color = {240, 200, 90, alpha};
  Genes start = to_genes(expected_genome);
  start[1].geometry[0] += 2;
  start[1].geometry[1] -= 1.5F;
  start[1].geometry[2] += 1;
  start[1].paint.color[2] += 0.2F;
  for_each_simd_target(device, [&] {
    const BackendFixture fixture({render(expected_genome, backend_canvas), backend_canvas}, device);
    const Genes genes = fixture.vary_genes(start, {.refines = true},
                                           {.optimizer = {100, Precision::exact, {0.4F, 0}}});
    CHECK(fixture.compute_loss(genes) < 0.03 * fixture.compute_loss(start));
  });
}

}  // namespace likeness::test
