// snapshot.hpp: immutable state of a run, shared between threads.
#pragma once
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "formats/settings/options.hpp"
#include "likeness/evolution.hpp"

namespace likeness::window {

using Clock = std::chrono::steady_clock;

/// Constant for the duration of a run.
struct TargetInfo {
  std::string name;
  Image image;  ///< For display; may exceed the working size.
  Size export_size;
  std::string device;
  bool exports_blurred = false;
};

struct ErrorSample {
  double seconds = 0;
  double rmse = 0;
};

/// Evenly spaced on a logarithmic time axis. The last sample is the latest.
using ErrorCurve = std::vector<ErrorSample>;

struct RunStatistics {
  double seconds = 0;  ///< Excludes pauses.
  ErrorCurve best;
  ErrorCurve leader;           ///< Top-ranked individual per generation; may be worse than `best`.
  double generation_rate = 0;  ///< Per second.
  double candidate_rate = 0;
};

enum class ThumbnailKind : std::uint8_t { best, individual, ancestor };

/// A genome in the population view.
struct Thumbnail {
  std::shared_ptr<const Genome> genome;
  double rmse = 0;
  ThumbnailKind kind = ThumbnailKind::best;
  int number = 0;  ///< An individual's 1-based rank, or an ancestor's generation.
};

using Gallery = std::vector<Thumbnail>;

struct Snapshot {
  Options options;
  std::shared_ptr<const TargetInfo> target;  ///< This and the next three are null without an image.
  std::shared_ptr<const Genome> best;
  std::shared_ptr<const WeightMap> focus;
  std::shared_ptr<const Gallery> gallery;
  Progress progress;
  RunStatistics history;
  bool paused = false;
  bool finished = false;
  bool can_undo = false;
};

struct Notification {
  std::string text;
  bool is_error = false;
};

}  // namespace likeness::window
