// evolution_test.cpp: starting, continuing and stopping a run.
#include "likeness/evolution.hpp"

#include "fixtures.hpp"
#include "likeness/error.hpp"
#include "likeness/render.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

Target make_scene_target() { return {make_scene_image({96, 72})}; }

double measure_rmse(const Genome& genome, const Target& target) {
  return compute_rmse(render(genome, genome.canvas), target.image);
}

}  // namespace

TEST_ON_EACH_DEVICE(
    "the reported error of every kind decreases monotonically and matches the render") {
  const ShapeKind kind = GENERATE(from_range(get_all_kinds()));
  CAPTURE(name_of(kind));
  Settings settings = make_quick_settings(device, 40);
  settings.stages[0].kinds = {kind};
  Evolution run(make_scene_target(), settings);
  const double initial_rmse = run.progress().rmse;
  double last = initial_rmse;
  const Genome best = run.run([&](const Progress& progress) {
    CHECK(progress.rmse <= last);
    last = progress.rmse;
  });
  CHECK(last < (is_filled(kind) ? 0.4 : 0.85) * initial_rmse);
  CHECK(measure_rmse(best, make_scene_target()) == Approx(last).epsilon(1e-3));
  CHECK(best.shapes.size() == 40);
  CHECK(std::ranges::count(best.shapes, kind, &Shape::kind) == 40);
  CHECK(run.progress().generation == 16);
}

TEST_ON_EACH_DEVICE("one seed gives one genome, whatever the thread count") {
  Settings settings = make_quick_settings(device, 70);
  settings.stages[0].kinds = get_all_kinds();
  settings.population = GENERATE(1, 3);
  settings.threads = 1;
  const Genome single_threaded = evolve_genome(make_scene_target(), settings);
  settings.threads = 0;
  CHECK(evolve_genome(make_scene_target(), settings) == single_threaded);
  settings.seed = 2;
  CHECK(evolve_genome(make_scene_target(), settings) != single_threaded);
}

TEST_ON_EACH_DEVICE("random mutation and crossover reduce the error, and are counted") {
  Settings settings = make_quick_settings(device, 12);
  settings.rates = {0.2F, 1, 0, 0, 0, 0};
  settings.population = 24;
  settings.elite = 2;
  settings.generations = 80;
  Evolution run(make_scene_target(), settings);
  const double initial_rmse = run.progress().rmse;
  CHECK(run.run().shapes.size() == 12);
  CHECK(run.progress().rmse < 0.8 * initial_rmse);
  const auto get_statistics = [&](Operator op) {
    return run.progress().operators[static_cast<int>(op)];
  };
  CHECK(get_statistics(Operator::mutate).won > 0);
  CHECK(get_statistics(Operator::cross).applied > 0);
  CHECK(get_statistics(Operator::refine).applied == 0);
  CHECK(run.progress().children == 24 * 80);
}

TEST_ON_EACH_DEVICE("a run stops at the error that was asked for") {
  Settings settings = make_quick_settings(device, 60);
  settings.generations.reset();
  settings.until = 20;
  Evolution run(make_scene_target(), settings);
  int reached_count = 0;
  run.run([&](const Progress& progress) { reached_count += progress.rmse <= 20 ? 1 : 0; });
  CHECK(reached_count == 1);
}

TEST_ON_EACH_DEVICE("a long run that is stopped early is about as good as a short one") {
  Settings settings = make_quick_settings(device);
  // With 24 shapes, the error varies by up to 10% between seeds, so 12 are summed.
  double short_rmse_sum = 0;
  double stopped_rmse_sum = 0;
  for (settings.seed = 1; settings.seed <= 12; ++settings.seed) {
    settings.generations = 50;
    Evolution short_run(make_scene_target(), settings);
    short_run.run();
    short_rmse_sum += short_run.progress().rmse;
    settings.generations = 100'000;
    Evolution stopped(make_scene_target(), settings);
    for (int generation = 0; generation < 60; ++generation) stopped.step();
    stopped_rmse_sum += stopped.progress().rmse;
  }
  CHECK(stopped_rmse_sum < 1.05 * short_rmse_sum);
}

TEST_ON_EACH_DEVICE("an endless run keeps reducing the error after its first schedule") {
  Settings settings = make_quick_settings(device, 60);
  settings.generations.reset();
  settings.effort = Effort::draft;
  settings.endless = true;
  Evolution run(make_scene_target(), settings);
  const auto step_and_get_rmse = [&](int generations) {
    while (run.progress().generation < generations) run.step();
    return run.progress().rmse;
  };
  const double early_rmse = step_and_get_rmse(4 + 12);
  CHECK(step_and_get_rmse(4 + 12 + 36 + 108) < early_rmse);
}

TEST_CASE("a run stops if `until` is unreachable") {
  Settings settings = make_quick_settings(cpu, 3);
  settings.generations.reset();
  settings.until = 0.1;
  CHECK(evolve_genome({make_scene_image({24, 24})}, settings).shapes.size() == 3);
}

TEST_ON_EACH_DEVICE("a cancelled run keeps its best") {
  Settings settings = make_quick_settings(device);
  settings.generations.reset();
  settings.endless = true;
  Evolution run(make_scene_target(), settings);
  run.run([&](const Progress& progress) {
    if (progress.generation == 60) run.cancel();
  });
  CHECK(run.progress().generation == 60);
  CHECK(run.best().shapes.size() == 24);
  CHECK_FALSE(run.step());
}

TEST_ON_EACH_DEVICE("a resumed run starts where it was, and may change its count and size") {
  const Genome first = evolve_genome(make_scene_target(), make_quick_settings(device));
  Evolution same(make_scene_target(), make_quick_settings(device), first);
  CHECK(same.best() == first);
  CHECK(measure_rmse(same.run(), make_scene_target()) <= measure_rmse(first, make_scene_target()));

  const int shapes = GENERATE(5, 60);
  const Target larger{make_scene_image({128, 96})};
  const Genome other = Evolution(larger, make_quick_settings(device, shapes), first).run();
  CHECK(std::ssize(other.shapes) == shapes);
  CHECK(other.canvas == larger.image.size);
}

TEST_ON_EACH_DEVICE(
    "reconfiguration takes effect at once, and bad reconfiguration changes nothing") {
  Evolution run(make_scene_target(), make_quick_settings(device));
  run.run();
  Settings settings = make_quick_settings(device, 10);
  settings.generations = 30;
  run.change(settings);
  CHECK(run.best().shapes.size() == 10);
  const Genome before = run.best();
  settings.stages[0].shapes = -1;
  CHECK_THROWS_AS(run.change(settings), UsageError);
  CHECK(run.best() == before);
  CHECK(run.step());
}

TEST_ON_EACH_DEVICE("degenerate image sizes work, even with more shapes than pixels") {
  const Size size = GENERATE(Size{1, 1}, Size{1, 300}, Size{300, 1}, Size{3, 2});
  Settings settings = make_quick_settings(device, 20);
  settings.stages[0].kinds = get_all_kinds();
  Evolution run({make_scene_image(size)}, settings);
  const double initial_rmse = run.progress().rmse;
  const Genome& best = run.run();
  CHECK(measure_rmse(best, run.target()) == Approx(run.progress().rmse).margin(0.01));
  CHECK_NOTHROW(validate(best));
  CHECK(compute_mean_rmse(make_scene_image(size), settings, 8) <= 0.3 * initial_rmse);
}

TEST_ON_EACH_DEVICE("shapes with no gain do not increase an error of 0") {
  const Color color = GENERATE(Color{51, 170, 119}, Color{9, 9, 9, 0});
  Settings settings = make_quick_settings(device, 30);
  if (GENERATE(false, true)) settings.grid = {1, 1, 17};
  if (GENERATE(false, true)) settings.stages[0].alpha = AlphaRange{255, 255};
  Evolution run({Image({60, 40}, color)}, settings);
  run.run();
  CHECK(run.progress().fitness == 0);
}

}  // namespace likeness::test
