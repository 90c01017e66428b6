#include "app/window/run/run_history.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace likeness::window {
namespace {

constexpr double sample_spacing = 0.01;  // On the axis log(1 + seconds).
constexpr double ancestor_generation_ratio = 1.25;
constexpr double rate_window_seconds = 0.5;

void append_sample(ErrorCurve& curve, ErrorSample sample) {
  const auto get_log_time = [&curve](int n) { return std::log1p(curve.end()[-n].seconds); };
  if (curve.size() >= 2 && get_log_time(1) - get_log_time(2) < sample_spacing) curve.pop_back();
  curve.push_back(sample);
}

}  // namespace

void RunHistory::record_best(const Progress& progress, const Genome& best, double elapsed_seconds) {
  statistics_.seconds += elapsed_seconds;
  append_sample(statistics_.best, {statistics_.seconds, progress.rmse});
  update_rates(progress);
  const Thumbnail last = ancestors_.empty() ? Thumbnail{} : ancestors_.back();
  if (progress.generation > last.number * ancestor_generation_ratio && progress.rmse != last.rmse) {
    ancestors_.push_back({std::make_shared<Genome>(best), progress.rmse, ThumbnailKind::ancestor,
                          progress.generation});
  }
}

void RunHistory::record_leader(double rmse) {
  append_sample(statistics_.leader, {statistics_.seconds, rmse});
}

void RunHistory::update_rates(const Progress& progress) {
  const double duration = statistics_.seconds - rate_window_.seconds;
  const bool is_first = rate_window_.generation == 0;
  if (duration <= 0 || (duration < rate_window_seconds && !is_first)) return;
  statistics_.generation_rate = (progress.generation - rate_window_.generation) / duration;
  statistics_.candidate_rate =
      static_cast<double>(progress.candidates - rate_window_.candidates) / duration;
  if (duration >= rate_window_seconds) {
    rate_window_ = {statistics_.seconds, progress.generation, progress.candidates};
  }
}

Gallery RunHistory::select_ancestors(int max_count) const {
  std::span<const Thumbnail> candidates = ancestors_;
  if (!candidates.empty() && candidates.back().rmse == statistics_.best.back().rmse) {
    candidates = candidates.first(candidates.size() - 1);
  }
  const int candidate_count = static_cast<int>(candidates.size());
  const int count = std::min(max_count, candidate_count);
  Gallery selection;
  for (int i = count - 1; i >= 0; --i) {
    selection.push_back(candidates[count == 1 ? 0 : i * (candidate_count - 1) / (count - 1)]);
  }
  return selection;
}

}  // namespace likeness::window
