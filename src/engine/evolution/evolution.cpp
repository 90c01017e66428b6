#include "likeness/evolution.hpp"

#include <utility>

#include "engine/evolution/run.hpp"

namespace likeness {

Evolution::Evolution(Target target, Settings settings, const std::optional<Genome>& start,
                     std::optional<ByteBudget> byte_budget)
    : run_(std::make_unique<Run>(std::move(target), std::move(settings), start,
                                 std::move(byte_budget))) {}
Evolution::Evolution(Evolution&&) noexcept = default;
Evolution& Evolution::operator=(Evolution&&) noexcept = default;
Evolution::~Evolution() = default;

bool Evolution::step() { return run_->step(); }

const Genome& Evolution::run(const std::function<void(const Progress&)>& observe) {
  while (step()) {
    if (observe) observe(progress());
  }
  return best();
}

void Evolution::cancel() noexcept { run_->cancellation_.cancelled = true; }
double Evolution::get_elapsed_seconds() const { return run_->get_elapsed_seconds(); }

const Genome& Evolution::best() const { return run_->best_genome_; }
const Progress& Evolution::progress() const { return run_->progress_; }
std::vector<Individual> Evolution::population(int max_count) const {
  return run_->export_parents(max_count);
}
const Target& Evolution::target() const { return run_->setup_->target; }
const Settings& Evolution::settings() const { return run_->setup_->settings; }
const DeviceInfo& Evolution::device() const { return run_->device_; }
const std::string& Evolution::fallback_reason() const { return run_->fallback_reason_; }

void Evolution::change(Settings settings) {
  run_->reconfigure(target().focus, std::move(settings), best());
}
void Evolution::change(WeightMap focus) { run_->reconfigure(std::move(focus), settings(), best()); }
void Evolution::change(const Genome& genome) { run_->reconfigure(genome); }

std::string_view name_of(Operator op) {
  constexpr std::array<std::string_view, operator_count> names{"cross", "mutate", "reorder",
                                                               "cull",  "grow",   "refine"};
  return names.at(static_cast<std::size_t>(op));
}

}  // namespace likeness
