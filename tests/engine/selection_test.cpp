// selection_test.cpp: the choice of parents, and its effect on a run.
#include "engine/evolution/selection.hpp"

#include <cmath>
#include <vector>

#include "backend_fixture.hpp"
#include "fixtures.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

/// The fraction of draws that chose each of `population_size` ranks.
std::vector<double> sample_parent_ranks(const Settings& settings, int population_size) {
  constexpr int draw_count = 40'000;
  const engine::Selector selector(settings, population_size);
  engine::Random random(3);
  std::vector<double> fractions(population_size);
  for (int i = 0; i < draw_count; ++i) {
    fractions[selector.select_parent(population_size, random)] += 1.0 / draw_count;
  }
  return fractions;
}

Settings make_classic_settings(Device device) {
  Settings settings = make_quick_settings(device, 8);
  settings.rates = {.cross = 0.5F, .mutate = 1, .cull = 0, .grow = 0, .reorder = 0, .refine = 0};
  settings.population = 16;
  settings.instalments = 1;
  settings.generations = 60;
  return settings;
}

Progress run_on_scene(const Settings& settings) {
  Evolution evolution({make_scene_image({40, 32})}, settings);
  evolution.run();
  return evolution.progress();
}

}  // namespace

TEST_CASE("truncation draws uniformly from the fittest eighth") {
  const std::vector<double> fractions = sample_parent_ranks({}, 32);
  for (int rank = 0; rank < 32; ++rank)
    CHECK(fractions[rank] == Approx(rank < 4 ? 0.25 : 0).margin(0.01));
}

TEST_CASE("a tournament's winner is the minimum of its uniform ranks") {
  Settings settings;
  settings.selection = Selection::tournament;
  settings.tournament_size = GENERATE(1, 2, 5);
  const std::vector<double> fractions = sample_parent_ranks(settings, 10);
  const auto get_tail_probability = [&](int rank) {
    return std::pow(1 - rank / 10.0, settings.tournament_size);
  };
  for (int rank = 0; rank < 10; ++rank) {
    CHECK(fractions[rank] ==
          Approx(get_tail_probability(rank) - get_tail_probability(rank + 1)).margin(0.01));
  }
}

TEST_CASE("a mate is any survivor but the parent") {
  Settings settings;
  settings.selection = GENERATE(Selection::truncation, Selection::tournament);
  settings.tournament_size = 2;
  const engine::Selector selector(settings, 4);
  engine::Random random(4);
  std::vector<bool> is_drawn(4);
  for (int i = 0; i < 200; ++i) is_drawn.at(selector.select_mate(4, 1, random)) = true;
  CHECK(is_drawn == std::vector{true, false, true, true});
}

TEST_ON_EACH_DEVICE("selection pressure lowers the population's mean error") {
  Settings settings = make_classic_settings(device);
  settings.selection = Selection::tournament;
  settings.tournament_size = 1;
  const Progress drifting = run_on_scene(settings);
  settings.tournament_size = 6;
  const Progress selected = run_on_scene(settings);
  CHECK(selected.population == 16);
  CHECK(selected.offspring_rmse.mean < 0.9 * drifting.offspring_rmse.mean);
  CHECK(selected.rmse <= selected.offspring_rmse.min);
  CHECK(selected.offspring_rmse.min < selected.offspring_rmse.mean);
  CHECK(selected.offspring_rmse.mean < selected.offspring_rmse.max);
}

TEST_ON_EACH_DEVICE("the mutation scale multiplies a mutation's displacement") {
  const Target target = make_target_variant({64, 48}, 0);
  const BackendFixture fixture(target, device);
  const engine::Genes parent = to_genes(
      {{64, 48}, {64, 48}, {}, {{ShapeKind::circle, 0, 0, {90, 90, 90, 128}, {30, 24, 9}}}});
  int moved_count = 0;
  for (int seed = 0; seed < 40; ++seed) {
    const auto get_displacement = [&](float scale) {
      const engine::OffspringPlan plan{.mutates = true, .random = engine::Random(seed)};
      const engine::Gene gene = fixture.vary_genes(parent, plan, {.mutation_scale = scale})[1];
      // A gene that was replaced is a triangle.
      return gene.kind == ShapeKind::circle ? gene.geometry[0] - parent[1].geometry[0] : 0;
    };
    const float small_displacement = get_displacement(0.01F);
    moved_count += small_displacement != 0 ? 1 : 0;
    CHECK(get_displacement(0.03F) == Approx(3 * small_displacement).margin(0.005));
  }
  CHECK(moved_count > 0);
}

TEST_ON_EACH_DEVICE("polygons of eight vertices have less error than triangles") {
  Settings settings = make_quick_settings(device, 12);
  settings.generations = 24;
  double squared_errors[2] = {};
  for (int i = 0; i < 6; ++i) {
    settings.seed = 1 + i / 2;
    settings.stages[0].kinds = {i % 2 == 0 ? ShapeKind::triangle : ShapeKind::polygon};
    settings.stages[0].vertices = 8;
    squared_errors[i % 2] += static_cast<double>(run_on_scene(settings).fitness);
  }
  CHECK(squared_errors[1] < 0.8 * squared_errors[0]);
}

}  // namespace likeness::test
