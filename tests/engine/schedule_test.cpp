// schedule_test.cpp: the sequence of generations under a generation count, and under a simulated
// clock.
#include "engine/evolution/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <vector>

#include "support/catch.hpp"

namespace likeness::engine {
namespace {

constexpr int shape_count = 10'000;

Schedule make_schedule(Budget budget) {
  Settings settings;
  settings.stages[0].shapes = shape_count;
  return {settings, {0}, budget};
}

/// When the last shape is added, if a generation takes 0.1 s plus `growth_seconds` × f^`exponent`
/// to add the fraction f of the shapes. Infinite if the schedule ends first.
double simulate_growth(Budget budget, double growth_seconds, double exponent) {
  Schedule schedule = make_schedule(budget);
  double now = 0;
  for (int count = 0; count < shape_count;) {
    const auto plan = schedule.plan_generation(now);
    if (!plan) return std::numeric_limits<double>::infinity();
    now += 0.1 + growth_seconds * std::pow(1.0 * (plan->count - count) / shape_count, exponent);
    count = plan->count;
  }
  return now;
}

TEST_CASE("schedule: growth finishes within any time limit that a draft fits in") {
  // 8.5 and 1.7 are a fit to 10,000 triangles on 1400 × 933 pixels, on one core.
  const double growth_seconds = GENERATE(0.0, 0.3, 8.5);
  const double exponent = GENERATE(1.0, 1.7);
  const double draft_seconds = simulate_growth({4, {}}, growth_seconds, exponent);
  for (const double factor : {1.15, 1.3, 1.5, 2.0, 10.0}) {
    CAPTURE(growth_seconds, exponent, factor);
    const double limit = factor * draft_seconds;
    CHECK(simulate_growth({{}, limit}, growth_seconds, exponent) <= limit);
  }
}

TEST_CASE("schedule: time that a fast last instalment leaves is used for refinement") {
  Schedule schedule = make_schedule({{}, 1.0});
  REQUIRE(schedule.plan_generation(0));
  // After a first generation of 0.5 s, the second is predicted to end at the limit.
  REQUIRE(schedule.plan_generation(0.5).value_or(GenerationParameters{}).count == shape_count);
  for (const double now : {0.6, 0.7, 0.8, 0.9}) {
    const LinearRamp learning_rate_scale = schedule.plan_generation(now)
                                               .value_or(GenerationParameters{})
                                               .optimizer_config.learning_rate_scale;
    CHECK((learning_rate_scale.first > 0 && learning_rate_scale.first <= 1 &&
           learning_rate_scale.last >= 0 && learning_rate_scale.last < learning_rate_scale.first));
  }
}

TEST_CASE("schedule: each stage grows, anneals and polishes within the generation count") {
  Settings settings;
  settings.stages = {Stage{}, Stage{}};
  settings.stages[0].shapes = 100;
  settings.stages[1].shapes = 900;
  Schedule schedule(settings, {0, 0}, {120, {}});
  std::vector<GenerationParameters> stages[2];
  while (const auto parameters = schedule.plan_generation(0))
    stages[parameters->stage].push_back(*parameters);
  // The budget is divided in proportion to the square root of the shape count.
  REQUIRE(stages[0].size() == 30);
  REQUIRE(stages[1].size() == 90);

  for (int stage = 0; stage < 2; ++stage) {
    const auto& generations = stages[stage];
    CHECK(std::ranges::is_sorted(generations, {}, &GenerationParameters::phase));
    CHECK(std::ranges::is_sorted(generations, {}, &GenerationParameters::count));
    CHECK(std::ranges::count(generations, Phase::grow, &GenerationParameters::phase) ==
          settings.instalments);
    CHECK(generations[settings.instalments - 1].count == settings.stages[stage].shapes);
    float previous_scale = 1;
    for (const auto& generation : generations | std::views::drop(settings.instalments)) {
      const LinearRamp scale = generation.optimizer_config.learning_rate_scale;
      CHECK(scale.first <= previous_scale);
      CHECK(scale.last < scale.first);
      previous_scale = scale.last;
    }
    CHECK(previous_scale == 0);
    CHECK(generations.back().phase == Phase::polish);
    CHECK(generations.back().optimizer_config.quantization_progress.last == 1);
  }
}

}  // namespace
}  // namespace likeness::engine
