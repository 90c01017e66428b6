#include "engine/evolution/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace likeness::engine {
namespace {

/// Growth takes at most this fraction of a stage, so that a short budget still refines.
constexpr float max_growth_fraction = 0.8F;
constexpr LinearRamp prune_fractions{0.15F, 0.015F};

/// The annealing progress at which the polish starts, and the learning-rate scale there.
struct PolishStart {
  float position;
  float learning_rate_scale;
};

/// A coarse grid needs a longer polish and larger steps to compensate for rounding.
PolishStart get_polish_start(const Grid& grid) {
  return grid.step < 0.25F ? PolishStart{0.9F, 0.12F} : PolishStart{0.7F, 0.15F};
}

}  // namespace

Schedule::Schedule(const Settings& settings, std::vector<int> shape_counts, Budget budget)
    : settings_(settings), shape_counts_(std::move(shape_counts)), budget_(budget) {
  const int last_stage = static_cast<int>(shape_counts_.size()) - 1;
  while (first_stage_ < last_stage &&
         shape_counts_[first_stage_] >= settings.stages[first_stage_].shapes) {
    ++first_stage_;
  }
  stage_ = first_stage_;
}

double Schedule::get_stage_start(int stage) const {
  double preceding_weight = 0;
  double total_weight = 0;
  for (int i = first_stage_; i < static_cast<int>(shape_counts_.size()); ++i) {
    total_weight += std::sqrt(settings_.stages[i].shapes);
    if (i < stage) preceding_weight = total_weight;
  }
  return preceding_weight / total_weight;
}

double Schedule::get_progress(double seconds) const {
  double progress = 0;
  if (budget_.generations)
    progress = *budget_.generations > 0 ? 1.0 * generation_ / *budget_.generations : 1;
  if (budget_.seconds)
    progress = std::max(progress, *budget_.seconds > 0 ? seconds / *budget_.seconds : 1);
  return std::min(progress, 1.0);
}

LinearRamp Schedule::get_stage_progress(double seconds) const {
  const double start = get_stage_start(stage_);
  const double end = get_stage_start(stage_ + 1);
  LinearRamp position{0, 0};
  const auto extend_position = [&](double from, double to, double length) {
    position = {std::max(position.first, static_cast<float>(from / length)),
                std::max(position.last, static_cast<float>(to / length))};
  };
  if (budget_.generations) {
    const double length =
        std::round(end * *budget_.generations) - std::round(start * *budget_.generations);
    length < 1 ? extend_position(1, 1, 1)
               : extend_position(stage_generation_, stage_generation_ + 1, length);
  }
  if (budget_.seconds) {
    // Assumes that this generation lasts as long as the previous one.
    const double stage_seconds = seconds - start * *budget_.seconds;
    extend_position(stage_seconds, stage_seconds + seconds - previous_seconds_,
                    std::max((end - start) * *budget_.seconds, 1e-9));
  }
  return {position.first, std::min(position.last, 1.0F)};
}

std::optional<GenerationParameters> Schedule::plan_generation(double seconds) {
  if (get_progress(seconds) >= 1) return std::nullopt;
  while (get_stage_progress(seconds).first >= 1) {
    if (stage_ + 1 == static_cast<int>(shape_counts_.size())) return std::nullopt;
    ++stage_;
    stage_generation_ = annealing_generation_ = next_convergence_generation_ = 0;
    growth_progress_ = growth_end_ = 0;
  }
  const LinearRamp position = get_stage_progress(seconds);
  const bool is_growing =
      growth_progress_ < 1 && shape_counts_[stage_] < settings_.stages[stage_].shapes;
  const GenerationParameters parameters =
      is_growing ? plan_growth_generation(position) : plan_annealing_generation(position);
  ++generation_;
  ++stage_generation_;
  previous_seconds_ = seconds;
  return parameters;
}

GenerationParameters Schedule::plan_growth_generation(LinearRamp position) {
  const int missing_count = settings_.stages[stage_].shapes - shape_counts_[stage_];
  const float scheduled_progress =
      static_cast<float>(stage_generation_ + 1) /
      static_cast<float>(std::min(settings_.instalments, missing_count));
  growth_progress_ =
      std::min(std::max(scheduled_progress, position.last / max_growth_fraction), 1.0F);
  const float added_count =
      std::ceil(static_cast<float>(missing_count) * std::pow(growth_progress_, 1.5F));
  return {Phase::grow,
          stage_,
          shape_counts_[stage_] + static_cast<int>(added_count),
          0,
          {std::max(1, settings_.refine_steps / 5), Precision::quick, {0.6F, 0.2F}}};
}

GenerationParameters Schedule::plan_annealing_generation(LinearRamp position) {
  // Under a time limit, the last increment may end well before the position predicted for it.
  if (growth_progress_ > 0 && annealing_generation_ == 0) growth_end_ = position.first;
  const auto normalize_progress = [&](float progress) {
    return (progress - growth_end_) / (1 - growth_end_);
  };
  position = {normalize_progress(position.first), normalize_progress(position.last)};
  const int count = ++annealing_generation_;
  if (settings_.rates.refine == 0) return get_annealing_parameters(position);

  // A long run keeps a high learning rate for long, and may be stopped at any time. So it first
  // anneals once at the default length, and then evaluates converged copies at growing intervals.
  const float short_step =
      get_polish_start(settings_.grid).position / default_annealing_generations;
  const LinearRamp short_position{short_step * static_cast<float>(count - 1),
                                  short_step * static_cast<float>(count)};
  const bool is_long_run = 4 * position.last < short_position.last;
  GenerationParameters parameters = get_annealing_parameters(
      is_long_run && count <= default_annealing_generations ? short_position : position);
  if (is_long_run && parameters.phase == Phase::evolve &&
      count >= std::max(next_convergence_generation_, default_annealing_generations)) {
    parameters.evaluates_converged_copy = true;
    next_convergence_generation_ = count + count / 8 + default_annealing_generations;
  }
  return parameters;
}

GenerationParameters Schedule::get_annealing_parameters(LinearRamp position) const {
  const auto [first, last] = position;
  const int count = settings_.stages[stage_].shapes;
  const PolishStart polish = get_polish_start(settings_.grid);
  const auto get_decay_progress = [&](float progress) {
    return std::min(progress / polish.position, 1.0F);
  };
  const auto get_learning_rate_scale = [&](float progress) {
    return LinearRamp{1, polish.learning_rate_scale}.at(get_decay_progress(progress));
  };
  if (settings_.rates.refine == 0 || (first < polish.position && last < 1)) {
    return {Phase::evolve,
            stage_,
            count,
            prune_fractions.at(get_decay_progress(first)),
            {settings_.refine_steps,
             Precision::quick,
             {get_learning_rate_scale(first), get_learning_rate_scale(last)}}};
  }
  // A run of very few generations starts its polish early, at a high learning rate.
  const float from = std::min(first, polish.position);
  const LinearRamp quantization_progress{(first - from) / (1 - from), (last - from) / (1 - from)};
  return {Phase::polish,
          stage_,
          count,
          0,
          {settings_.refine_steps,
           Precision::exact,
           {get_learning_rate_scale(from) * (1 - quantization_progress.first),
            get_learning_rate_scale(from) * (1 - quantization_progress.last)},
           quantization_progress}};
}

}  // namespace likeness::engine
