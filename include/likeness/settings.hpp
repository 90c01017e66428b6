// settings.hpp: shape constraints and search parameters.
#pragma once
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "likeness/device.hpp"
#include "likeness/image.hpp"
#include "likeness/shape.hpp"

namespace likeness {

/// Pixels of the source image, or a percentage of its longer side.
struct Length {
  float value = 0;
  bool percent = false;

  bool operator==(const Length&) const = default;
};

/// On 1-255, where 255 is opaque.
struct AlphaRange {
  int min = 1;
  int max = 255;

  bool operator==(const AlphaRange&) const = default;
};

/// A number of shapes with their own limits. Stages are painted one over another, in order.
struct Stage {
  int shapes = 200;
  std::vector<ShapeKind> kinds{ShapeKind::triangle};
  int vertices = 4;                 ///< Of each polygon, from 3 to `limits::vertices`.
  std::optional<AlphaRange> alpha;  ///< Unset: free, within the range that searches best.
  /// A shape's size is the greatest distance between two of its corners, an ellipse's longer
  /// diameter, or the greatest distance between a stroke's ends and control point.
  std::optional<Length> min_size;
  std::optional<Length> max_size;
  std::optional<Length> stroke_width;  ///< Unset: fitted for each stroke.
  bool frozen = false;                 ///< Later stages leave these shapes exactly as they are.
  /// The lower limit on a shape's thickness: a polygon's extent across its narrowest direction, an
  /// ellipse's shorter diameter, or a stroke's width. Unset: automatic. 0: no limit.
  std::optional<Length> min_thickness = std::nullopt;

  bool operator==(const Stage&) const = default;
};

enum class Effort : std::uint8_t { draft, normal, best };

/// The variation operators for offspring. They are applied in this order.
enum class Operator : std::uint8_t { cross, mutate, reorder, cull, grow, refine };
inline constexpr int operator_count = 6;

/// The probability, from 0 to 1, that each operator is applied to a child. Shapes that are missing
/// are added at random in a child that is not grown.
struct OperatorRates {
  float cross = 0.5F;  ///< Needs a population of two or more.
  float mutate = 0;
  float cull = 1;
  float grow = 1;
  float reorder = 1;
  float refine = 1;

  bool operator==(const OperatorRates&) const = default;
};

/// How the parents of a generation are chosen.
enum class Selection : std::uint8_t {
  truncation,  ///< At random from the fittest eighth.
  tournament,  ///< The fittest of `Settings::tournament_size` drawn at random.
};

/// The values that an export format can hold. The fit is finished on them.
struct Grid {
  float step = 0.01F;        ///< Coordinates and lengths are multiples of it, in canvas pixels.
  float angle_step = 0.01F;  ///< In degrees.
  int color_step = 1;        ///< Channels are multiples of it; 17 gives `#rgb` colours.
  bool inside = false;       ///< No shape extends past the canvas's edge.
  /// How far a shape's bounding box may extend past each edge of the canvas, as a fraction of the
  /// canvas's width or height: 0.5 allows -W/2 to 1.5 W and -H/2 to 1.5 H. `inside` implies 0.
  float max_overhang = std::numeric_limits<float>::infinity();

  bool operator==(const Grid&) const = default;
};

struct Settings {
  std::vector<Stage> stages{Stage{}};

  /// Unset: fitted, or transparent if the image has transparency. Alpha 0 means none.
  std::optional<Color> background;
  bool no_spill = false;       ///< No shape touches a fully transparent pixel of the target.
  std::vector<Color> palette;  ///< The only colours that shapes may have; empty allows all.
  int palette_size = 0;        ///< If `palette` is empty: choose this many from the image.
  Grid grid;

  /// Sets the run's length, unless `seconds` or `generations` does.
  Effort effort = Effort::normal;
  std::optional<double> seconds;  ///< A budget that is used in full, from construction on.
  std::optional<int> generations;
  /// Stop at this RMSE. With no other limit, the run continues while it improves.
  std::optional<double> until;
  /// With no limit above, never finish: repeat ever longer schedules from the best.
  bool endless = false;

  int population = 0;  ///< Offspring per generation; 0 selects by job size and device.
  int elite = 0;       ///< Parents that compete with their children, unchanged.
  OperatorRates rates;
  int refine_steps = 20;  ///< Gradient steps in one application of refine.
  int instalments = 8;    ///< Generations over which a stage grows to its count.

  std::uint64_t seed = 1;
  Device device;
  int threads = 0;  ///< 0 uses every core. The result does not depend on it.

  Selection selection = Selection::truncation;
  int tournament_size = 4;
  float mutation_scale = 1;  ///< Multiplies the changes that `Operator::mutate` makes.

  [[nodiscard]] int shape_count() const;
  bool operator==(const Settings&) const = default;
};

/// Throws UsageError, naming the setting, if one is out of range or contradicts another.
void validate(const Settings& settings);

/// The default working size. It grows with `shapes`, and never exceeds `source_size`.
[[nodiscard]] Size default_working_size(Size source_size, int shapes);

}  // namespace likeness
