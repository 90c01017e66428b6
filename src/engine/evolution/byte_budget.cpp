#include "engine/evolution/byte_budget.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/evolution/rate_distortion.hpp"
#include "engine/evolution/run.hpp"
#include "likeness/error.hpp"

namespace likeness {

int engine::estimate_shape_capacity(const Genome& genome, const ByteBudget& budget) {
  const int overhead = budget.measure_bytes({genome.canvas, genome.picture, genome.background, {}});
  const double shape_bytes = std::max(1, budget.measure_bytes(genome) - overhead);
  const double capacity = static_cast<double>(genome.shapes.size()) *
                          (static_cast<double>(budget.max_bytes) - overhead) / shape_bytes;
  return static_cast<int>(std::clamp<double>(capacity, 0, limits::shapes));
}

Settings engine::resize_stages(Settings settings, int shape_count) {
  while (settings.shape_count() - settings.stages.back().shapes >= shape_count)
    settings.stages.pop_back();
  settings.stages.back().shapes += shape_count - settings.shape_count();
  return settings;
}

Genome engine::quantize_alphas(Genome genome, const Settings& settings) {
  for (Shape& shape : genome.shapes) {
    const AlphaRange range = get_short_alpha_range(settings.stages.at(shape.stage));
    if (range.min > range.max) continue;
    const int nearest = (shape.color.a + hex_digit_step / 2) / hex_digit_step * hex_digit_step;
    shape.color.a = static_cast<std::uint8_t>(std::clamp(nearest, range.min, range.max));
  }
  return genome;
}

void engine::throw_budget_too_small(const ByteBudget& budget, int required_bytes) {
  throw UsageError(fmt::format("max-bytes: {} is too few; one shape requires about {} bytes",
                               budget.max_bytes, required_bytes));
}

std::optional<double> Evolution::Run::get_search_seconds() const {
  constexpr double max_reserved_seconds = 5;  // More does not lower the error.
  const std::optional<double> seconds = setup_->settings.seconds;
  if (!seconds || !byte_budget_ || budget_state_.round_count > 0) return seconds;
  const bool anneals = engine::supports_rate_distortion(setup_->settings, setup_->target);
  return *seconds - std::min(*seconds * (anneals ? 0.5 : 0.2), max_reserved_seconds);
}

void Evolution::Run::anneal_polygons(const ByteBudget& budget) {
  constexpr double cancellation_grace_seconds =
      0.06;  // A window's run always ends by cancellation.
  Settings settings = setup_->settings;
  double deadline = settings.seconds.value_or(std::numeric_limits<double>::infinity());
  const auto get_remaining_seconds = [&] {
    const double now = get_elapsed_seconds();
    if (cancellation_.cancelled) deadline = std::min(deadline, now + cancellation_grace_seconds);
    return deadline - now;
  };
  int sweep_count = settings.effort == Effort::best ? 600 : 40;
  if (settings.effort == Effort::draft) sweep_count = 10;
  if (settings.seconds && !settings.generations && !settings.until)
    sweep_count = std::numeric_limits<int>::max();
  if (!budget.keeps_vertex_count) settings.stages[0].vertices = limits::vertices;
  const Genome genome = engine::optimize_rate_distortion(
      best_genome_, setup_->target, settings, budget, sweep_count, get_remaining_seconds);
  settings.stages[0].shapes = std::max(1, static_cast<int>(genome.shapes.size()));
  replace_setup(setup_->target.focus, std::move(settings), genome);
}

bool Evolution::Run::run_rate_distortion_round() {
  constexpr int max_recovery_schedules = 2;
  constexpr int max_recovery_generations = 32;
  BudgetState& state = budget_state_;
  if (!byte_budget_ || state.is_complete) return false;
  const ByteBudget& budget = *byte_budget_;
  if (state.round_count++ == 0) {
    state.timed_out = progress_.timed_out;
    state.recovery_generations = std::clamp(progress_.generation, 1, max_recovery_generations);
    if (engine::supports_rate_distortion(setup_->settings, setup_->target)) anneal_polygons(budget);
  }
  Genome genome = engine::quantize_alphas(best_genome_, setup_->settings);
  while (budget.measure_bytes(genome) > budget.max_bytes) {
    const int count = static_cast<int>(genome.shapes.size());
    if (count <= 1) engine::throw_budget_too_small(budget, budget.measure_bytes(genome));
    const int capacity = std::clamp(engine::estimate_shape_capacity(genome, budget), 1, count - 1);
    Settings settings = engine::resize_stages(setup_->settings, capacity);
    settings.generations = progress_.generation + state.recovery_generations;
    replace_setup(setup_->target.focus, std::move(settings), best_genome_);
    // The next steps refine the remaining shapes, and then start another round.
    if (state.round_count <= max_recovery_schedules) return true;
    genome = engine::quantize_alphas(best_genome_, setup_->settings);
  }
  set_best(get_population().import_genome(genome));
  // The generations ignore bytes, so pruning can lose more than they gained.
  if (state.start && state.start->fitness < progress_.fitness)
    replace_setup(setup_->target.focus, state.start->settings, state.start->genome);
  get_population().reset_population(best_, schedule_->get_stage());
  progress_.timed_out = state.timed_out;
  progress_.seconds = get_elapsed_seconds();
  state.is_complete = is_finished_ = timeout_handled_ = true;
  return true;
}

}  // namespace likeness
