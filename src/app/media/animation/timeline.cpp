#include "app/media/animation/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace likeness {
namespace {

/// The fraction of the duration for which the last keyframe is held.
constexpr double hold_fraction = 0.2;

/// Samples `get_keyframe` from 0 to `step_count` with a quadratic ease-in, then holds the last.
template <class GetKeyframe>
Timeline make_eased_timeline(std::size_t step_count, double seconds, double frame_rate,
                             GetKeyframe get_keyframe) {
  const int frame_count = get_frame_count(seconds, frame_rate);
  const int animated_frame_count =
      std::min(frame_count - 1, static_cast<int>(std::lround(frame_count * (1 - hold_fraction))));
  Timeline timeline{{}, frame_rate};
  std::size_t previous_step = 0;
  for (int frame = 0; frame < frame_count; ++frame) {
    const double time = frame < animated_frame_count ? 1.0 * frame / animated_frame_count : 1;
    const double progress = time * (1 + 3 * time) / 4;
    const auto step = static_cast<std::size_t>(progress * static_cast<double>(step_count));
    if (frame == 0 || step != previous_step) {
      timeline.keyframes.push_back(get_keyframe(step));
      timeline.keyframes.back().begin = frame;
      previous_step = step;
    }
    timeline.keyframes.back().end = frame + 1;
  }
  return timeline;
}

}  // namespace

Genome Keyframe::to_genome() const {
  const auto visible_shapes = std::span(genome->shapes).first(shape_count);
  return {genome->canvas,
          genome->picture,
          genome->background,
          {visible_shapes.begin(), visible_shapes.end()}};
}

int get_frame_count(double seconds, double frame_rate) {
  return std::max(1, static_cast<int>(std::lround(seconds * frame_rate)));
}

Timeline make_still_timeline(const Genome& genome) {
  return {{{&genome, genome.shapes.size(), 0, 1}}};
}

Timeline make_build_up_timeline(const Genome& genome, double seconds, double frame_rate) {
  return make_eased_timeline(
      genome.shapes.size(), seconds, frame_rate,
      [&](std::size_t shape_count) { return Keyframe{&genome, shape_count}; });
}

Timeline make_replay_timeline(std::span<const Genome> history, const Genome& last, double seconds,
                              double frame_rate) {
  if (!history.empty() && history.back() == last) history = history.first(history.size() - 1);
  return make_eased_timeline(history.size(), seconds, frame_rate, [&](std::size_t step) {
    const Genome& genome = step < history.size() ? history[step] : last;
    return Keyframe{&genome, genome.shapes.size()};
  });
}

}  // namespace likeness
