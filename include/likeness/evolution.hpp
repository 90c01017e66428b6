// evolution.hpp: a run, from a target image to a genome.
#pragma once
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "likeness/focus.hpp"
#include "likeness/genome.hpp"
#include "likeness/settings.hpp"

namespace likeness {

/// The image that a run approximates.
struct Target {
  Image image;           ///< At the working size.
  Size picture = {};     ///< The source's size, if `image` was scaled from it.
  WeightMap focus = {};  ///< Empty, or the size of `image`.
  /// The source's alpha channel before scaling, which `Settings::no_spill` is decided against.
  /// If it is empty, the alpha channel of `image` is used.
  AlphaMask source_alpha = {};
};

struct OperatorRecord {
  std::uint64_t applied = 0;  ///< Offspring that it was applied to.
  std::uint64_t won = 0;      ///< Those that ranked first and improved on their parent.
};

/// On 0-255.
struct RmseSummary {
  double min = 0;
  double mean = 0;
  double max = 0;
};

struct Progress {
  int generation = 0;
  int shapes = 0;             ///< In the best genome.
  std::uint64_t fitness = 0;  ///< The best genome's unweighted `composited_error`.
  double rmse = 0;            ///< The same on 0-255.
  double seconds = 0;
  std::optional<double> fraction;  ///< From 0 to 1; unset if the run has no known end.
  std::uint64_t children = 0;      ///< Whole genomes rendered and scored.
  std::uint64_t candidates = 0;    ///< Those, and the single shapes tried while growing.
  std::array<OperatorRecord, operator_count> operators{};  ///< Indexed by Operator.
  /// Shapes of the start genome, or of the last `change`, that were removed because the settings
  /// exclude their kind or geometry. The run grows others to replace them.
  int replaced_shape_count = 0;
  /// Shapes of that genome that were removed because a stage had more than `Stage::shapes`.
  int trimmed_shape_count = 0;
  bool timed_out = false;      ///< `Settings::seconds` expired before every stage had its shapes.
  int population = 0;          ///< Children a generation.
  RmseSummary offspring_rmse;  ///< Over the last generation's children.
};

struct Individual {
  Genome genome;
  double rmse = 0;
};

/// A limit on the encoded size of the result. After the polish, a rate-distortion phase prunes the
/// genome to fit it, within `Settings::seconds`. See placeholder.hpp for SVG.
struct ByteBudget {
  int max_bytes = 0;
  std::function<int(const Genome&)> measure_bytes;
  bool keeps_vertex_count =
      false;  ///< Otherwise polygons may gain vertices beyond `Stage::vertices`.
};

/// One run. Several may share a process and a GPU. Call each from one thread at a time; `cancel`
/// alone may be called from any. Every call that does work throws DeviceError if the GPU fails,
/// after which `best` and `progress` remain valid.
class Evolution {
 public:
  /// Starts from nothing, or from `start`, which may have another canvas size and shape count.
  /// Throws UsageError for bad settings, Error if the job can't fit in memory, and DeviceError if
  /// a GPU that was asked for by name can't be used.
  explicit Evolution(Target target, Settings settings = {},
                     const std::optional<Genome>& start = std::nullopt,
                     std::optional<ByteBudget> byte_budget = std::nullopt);
  Evolution(Evolution&&) noexcept;
  Evolution& operator=(Evolution&&) noexcept;
  Evolution(const Evolution&) = delete;
  Evolution& operator=(const Evolution&) = delete;
  ~Evolution();

  /// Runs one generation or rate-distortion round. Returns false, with no effect, if the run is
  /// over. Throws UsageError if not even one shape fits the byte budget.
  bool step();
  /// Steps until the run is over, calling `observe` on this thread after each generation.
  const Genome& run(const std::function<void(const Progress&)>& observe = {});
  /// Ends the run permanently, interrupting the current generation. With a byte budget, a few short
  /// steps remain to fit it. Safe in a signal handler.
  void cancel() noexcept;
  /// Since construction: the clock that `Settings::seconds` is measured on.
  [[nodiscard]] double get_elapsed_seconds() const;

  /// The best genome so far, exactly as scored. It obeys the settings, and it never worsens (by
  /// the focus-weighted error) except by `change` or to fit a byte budget. Valid until the next
  /// non-const call.
  [[nodiscard]] const Genome& best() const;
  [[nodiscard]] const Progress& progress() const;
  /// Up to `max_count` of the current parents, fittest first.
  [[nodiscard]] std::vector<Individual> population(int max_count) const;
  [[nodiscard]] const Target& target() const;
  [[nodiscard]] const Settings& settings() const;
  /// The device in use: never `automatic`.
  [[nodiscard]] const DeviceInfo& device() const;
  /// Why `automatic` fell back from the GPU to the CPU; empty if it did not.
  [[nodiscard]] const std::string& fallback_reason() const;

  /// Reconfiguration. Each applies the change to the best genome, rescores it and starts a new
  /// schedule from it. The device and threads stay. Each throws UsageError, changing nothing, on
  /// bad input.
  void change(Settings settings);
  void change(WeightMap focus);
  void change(const Genome& genome);

 private:
  class Run;
  std::unique_ptr<Run> run_;
};

// Any thread may call the functions below. Those that take settings need valid ones.

/// Throws Error if a run could not fit in the host's memory, before any image is loaded.
/// Starts no GPU. A run that falls back on the CPU needs more, and checks again.
void require_memory(const Settings& settings, Size working_size);
/// The device that a run would try first, so that it can be warmed up early. Starts no GPU.
[[nodiscard]] Device preferred_device(const Settings& settings, Size working_size);

[[nodiscard]] std::string_view name_of(Operator op);

}  // namespace likeness
