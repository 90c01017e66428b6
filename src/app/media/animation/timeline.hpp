// timeline.hpp: the keyframes of an animation.
#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "likeness/genome.hpp"

namespace likeness {

/// The image of frames [`begin`, `end`). `genome` is not owned.
struct Keyframe {
  const Genome* genome = nullptr;
  std::size_t shape_count = 0;  ///< The length of the visible prefix of `genome->shapes`.
  int begin = 0;
  int end = 0;

  [[nodiscard]] Genome to_genome() const;
};

struct Timeline {
  std::vector<Keyframe> keyframes;  ///< Consecutive ones differ. The last is the result.
  double frame_rate = 1;

  [[nodiscard]] int get_frame_count() const { return keyframes.back().end; }
  [[nodiscard]] double get_duration() const { return get_frame_count() / frame_rate; }
};

/// At least 1.
[[nodiscard]] int get_frame_count(double seconds, double frame_rate);

[[nodiscard]] Timeline make_still_timeline(const Genome& genome);
/// Adds the shapes in order, with an ease-in, since the first ones change the image most.
[[nodiscard]] Timeline make_build_up_timeline(const Genome& genome, double seconds,
                                              double frame_rate);
/// Plays `history` with an ease-in, then `last`.
[[nodiscard]] Timeline make_replay_timeline(std::span<const Genome> history, const Genome& last,
                                            double seconds, double frame_rate);

}  // namespace likeness
