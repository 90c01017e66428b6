#include "engine/evolution/run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/evolution/make_problem.hpp"
#include "engine/evolution/memory.hpp"
#include "engine/evolution/sizing.hpp"
#include "engine/operators/batch.hpp"
#include "likeness/error.hpp"
#include "likeness/fitness.hpp"

namespace likeness {
namespace {

using namespace engine;

/// A run limited only by `Settings::until` stops when a schedule gains less than this fraction.
constexpr double min_relative_gain = 0.02;
/// How long after the deadline the last few missing shapes may still be added.
constexpr double completion_seconds = 0.05;

bool has_duration_limit(const Settings& settings) {
  return settings.seconds || settings.generations;
}

bool repeats_schedules(const Settings& settings) {
  return !has_duration_limit(settings) && (settings.endless || settings.until);
}

}  // namespace

Evolution::Run::Run(Target target, Settings settings, const std::optional<Genome>& start,
                    std::optional<ByteBudget> byte_budget)
    : setup_(std::make_unique<Setup>(Setup{std::move(target), std::move(settings), {}})),
      byte_budget_(std::move(byte_budget)) {
  if (byte_budget_ && !byte_budget_->measure_bytes)
    throw UsageError("byte_budget.measure_bytes is empty; expected a function");
  if (setup_->target.picture == Size{}) setup_->target.picture = setup_->target.image.size;
  validate(setup_->settings);
  validate_target(setup_->target);
  // More threads than cores would make oneTBB print a warning.
  arena_.initialize(std::min(get_thread_count(setup_->settings), get_arena_thread_count()));
  arena_.execute([&] { choose_device(start); });
  if (byte_budget_ && start && byte_budget_->measure_bytes(best_genome_) <= byte_budget_->max_bytes)
    budget_state_.start = {setup_->settings, best_genome_, progress_.fitness};
}

void Evolution::Run::choose_device(const std::optional<Genome>& start) {
  const bool is_automatic = setup_->settings.device.kind == Device::Kind::automatic;
  const Device preferred = preferred_device(setup_->settings, setup_->target.image.size);
  const std::size_t shape_count = start ? start->shapes.size() : 0;
  if (preferred.kind == Device::Kind::cuda && (!is_automatic || why_no_gpu().empty())) {
    try {
      device_ = describe(preferred);
      restart(create_population(*setup_, start), shape_count);
      return;
    } catch (const DeviceError& error) {
      if (!is_automatic) throw;
      fallback_reason_ = error.what();
    }
  }
  device_ = describe({Device::Kind::cpu});
  restart(create_population(*setup_, start), shape_count);
}

ScoredGenome Evolution::Run::create_population(Setup& setup, const std::optional<Genome>& start) {
  check_memory(setup.settings, setup.target.image.size, device_.device);
  setup.population =
      std::make_unique<Population>(setup.target, setup.settings, device_.device, cancellation_);
  return setup.population->import_genome(start);
}

void Evolution::Run::replace_setup(WeightMap focus, Settings settings, const Genome& genome) {
  settings.device = setup_->settings.device;
  settings.threads = setup_->settings.threads;
  auto setup = std::make_unique<Setup>(Setup{setup_->target, std::move(settings), {}});
  setup->target.focus = std::move(focus);
  validate(setup->settings);
  validate_target(setup->target);
  ScoredGenome best = create_population(*setup, genome);
  setup_ = std::move(setup);
  restart(std::move(best), genome.shapes.size());
}

void Evolution::Run::reconfigure(WeightMap focus, Settings settings, const Genome& genome) {
  BudgetState previous_state = std::exchange(budget_state_, {});
  try {
    arena_.execute([&] { replace_setup(std::move(focus), std::move(settings), genome); });
  } catch (...) {
    budget_state_ = std::move(previous_state);
    throw;
  }
}

void Evolution::Run::reconfigure(const Genome& genome) {
  validate(genome);
  budget_state_ = {};
  arena_.execute([&] { restart(get_population().import_genome(genome), genome.shapes.size()); });
}

void Evolution::Run::restart(ScoredGenome best, std::size_t imported_shape_count) {
  const Settings& settings = setup_->settings;
  cancellation_.deadline = Clock::time_point::max();
  if (const auto seconds = get_search_seconds()) set_deadline(*seconds);
  finished_schedule_count_ = 0;
  progress_.population = get_population().get_size();
  is_finished_ = timeout_handled_ = progress_.timed_out = false;
  set_best(std::move(best));
  start_fitness_ = progress_.fitness;
  const int imported_count = static_cast<int>(imported_shape_count);
  progress_.trimmed_shape_count = std::max(imported_count - settings.shape_count(), 0);
  progress_.replaced_shape_count =
      imported_count - progress_.trimmed_shape_count - progress_.shapes;
  start_schedule();
}

void Evolution::Run::set_deadline(double elapsed_seconds) {
  cancellation_.deadline = start_time_ + std::chrono::duration_cast<Clock::duration>(
                                             std::chrono::duration<double>(elapsed_seconds));
}

void Evolution::Run::start_schedule() {
  const Settings& settings = setup_->settings;
  schedule_start_seconds_ = get_elapsed_seconds();
  Budget budget;
  if (const auto seconds = get_search_seconds())
    budget.seconds = *seconds - schedule_start_seconds_;
  if (settings.generations) budget.generations = *settings.generations - progress_.generation;
  if (!has_duration_limit(settings)) {
    const int base_count =
        get_generation_count(settings, setup_->target.image.size, device_.device);
    budget.generations =
        static_cast<int>(std::min(base_count * std::pow(3.0, finished_schedule_count_), 1e9));
  }
  std::vector<int> shape_counts(settings.stages.size());
  for (int stage = 0; stage < std::ssize(shape_counts); ++stage) {
    shape_counts[stage] = find_layer_range(best_.genes, stage + 1).size();
  }
  schedule_ = std::make_unique<Schedule>(settings, std::move(shape_counts), budget);
  get_population().reset_population(best_, schedule_->get_stage());
  objective_at_start_ = best_.score.objective;
  previous_parameters_.reset();
}

double Evolution::Run::get_elapsed_seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_time_).count();
}

bool Evolution::Run::has_reached_target_error() const {
  return setup_->settings.until && progress_.rmse <= *setup_->settings.until;
}

/// Adds the missing shapes of stages [0, `end`). `best_` can lack some, because complete offspring
/// refined at a high learning rate can score worse.
void Evolution::Run::complete_stages(int end) {
  for (int stage = 0; stage < end && !cancellation_.stop_requested(); ++stage) {
    if (find_layer_range(best_.genes, stage + 1).size() < setup_->settings.stages[stage].shapes) {
      // Genes added to a frozen stage would bypass the grid and the alpha mask.
      get_population().reset_population(best_, stage);
      update_best(get_population().add_missing_shapes(best_, stage));
    }
  }
}

void Evolution::Run::handle_timeout() {
  if (cancellation_.cancelled || !cancellation_.stop_requested() || has_reached_target_error())
    return;
  const Settings& settings = setup_->settings;
  is_finished_ = true;
  if (previous_parameters_ && previous_parameters_->phase != Phase::grow) {
    set_deadline(get_elapsed_seconds() + completion_seconds);
    complete_stages(static_cast<int>(settings.stages.size()));
  }
  progress_.timed_out = cancellation_.stop_requested() && progress_.fitness > 0 &&
                        progress_.shapes < settings.shape_count();
}

std::optional<GenerationParameters> Evolution::Run::plan_next_generation() {
  const Settings& settings = setup_->settings;
  while (!is_finished_ && !cancellation_.stop_requested() && !has_reached_target_error()) {
    if (auto parameters =
            schedule_->plan_generation(get_elapsed_seconds() - schedule_start_seconds_))
      return parameters;
    if (settings.generations != 0) complete_stages(static_cast<int>(settings.stages.size()));
    const bool has_improved = static_cast<double>(best_.score.objective) <
                              (1 - min_relative_gain) * static_cast<double>(objective_at_start_);
    is_finished_ = !repeats_schedules(settings) || (settings.until && !has_improved);
    ++finished_schedule_count_;
    if (!is_finished_) start_schedule();
  }
  if (!std::exchange(timeout_handled_, true)) handle_timeout();
  return std::nullopt;
}

void Evolution::Run::select_initial_parent(const GenerationParameters& parameters) {
  const std::optional<GenerationParameters> previous =
      std::exchange(previous_parameters_, parameters);
  const bool is_polish = parameters.phase == Phase::polish;
  if (!previous || previous->stage != parameters.stage) {
    complete_stages(parameters.stage + (is_polish ? 1 : 0));
    get_population().reset_population(best_, parameters.stage);
  } else if (is_polish && previous->phase != Phase::polish) {
    // Polish the top-ranked parent, not `best_`: its loss includes optimizer noise that the
    // learning-rate decay removes.
    get_population().reset_population(
        get_population().add_missing_shapes(get_population().download_parent(0), parameters.stage),
        parameters.stage);
  }
}

bool Evolution::Run::step() {
  return arena_.execute([&] {
    const std::optional<GenerationParameters> parameters = plan_next_generation();
    if (!parameters) return run_rate_distortion_round();
    select_initial_parent(*parameters);
    get_population().run_generation(
        *parameters, Random(setup_->settings.seed).fork(progress_.generation), progress_);
    if (get_population().get_parent_score(0).objective <= best_.score.objective)
      update_best(get_population().download_parent(0));
    if (parameters->evaluates_converged_copy)
      update_best(get_population().refine_to_convergence(get_population().download_parent(0)));
    ++progress_.generation;
    progress_.seconds = get_elapsed_seconds();
    if (budget_state_.round_count > 0) return true;  // `fraction` must not decrease.
    progress_.fraction.reset();
    if (!repeats_schedules(setup_->settings)) {
      progress_.fraction = schedule_->get_progress(progress_.seconds - schedule_start_seconds_);
    }
    return true;
  });
}

void Evolution::Run::update_best(const ScoredGenome& individual) {
  if (individual.score.objective > best_.score.objective) return;
  // The objective gives transparent pixels extra weight, so it can fall while the fitness rises.
  // Only a focus map asks for that trade.
  if (setup_->target.focus.weights.empty() &&
      get_population().compute_fitness(individual) > start_fitness_)
    return;
  set_best(individual);
}

void Evolution::Run::set_best(ScoredGenome individual) {
  best_ = std::move(individual);
  best_genome_ = get_population().export_genome(best_);
  progress_.shapes = static_cast<int>(best_genome_.shapes.size());
  progress_.fitness = get_population().compute_fitness(best_);
  progress_.rmse = rmse(progress_.fitness, best_genome_.canvas);
}

std::vector<Individual> Evolution::Run::export_parents(int max_count) const {
  std::vector<Individual> individuals;
  for (int rank = 0; rank < std::min(max_count, get_population().get_parent_count()); ++rank) {
    const ScoredGenome individual = get_population().download_parent(rank);
    individuals.push_back(
        {get_population().export_genome(individual),
         rmse(get_population().compute_fitness(individual), best_genome_.canvas)});
  }
  return individuals;
}

}  // namespace likeness
