#include "likeness/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>
#include <utility>

#include "likeness/error.hpp"

namespace likeness {
namespace {

void check_range(std::string_view name, double value, double min, double max) {
  if (std::isnan(value) || value < min || value > max) {
    throw UsageError(fmt::format("{} must be from {} to {}, not {}", name, min, max, value));
  }
}

void check_length(std::string_view name, const std::optional<Length>& length, double min) {
  if (length) check_range(name, length->value, min, limits::coordinate);
}

void validate(const Stage& stage) {
  check_range("shapes", stage.shapes, 1, limits::shapes);
  check_range("vertices", stage.vertices, 3, limits::vertices);
  if (stage.kinds.empty()) throw UsageError("shape must name at least one kind");
  for (const ShapeKind kind : stage.kinds) {
    check_range("shape", static_cast<int>(kind), 0, static_cast<int>(shape_kinds().back()));
  }
  if (stage.alpha) {
    check_range("alpha", stage.alpha->min, 1, 255);
    check_range("alpha.max", stage.alpha->max, stage.alpha->min, 255);
  }
  check_length("min-size", stage.min_size, 0);
  check_length("max-size", stage.max_size, 0.001);
  check_length("min-thickness", stage.min_thickness, 0);
  check_length("stroke-width", stage.stroke_width, 0.001);
  if (stage.min_size && stage.max_size && stage.min_size->percent == stage.max_size->percent &&
      stage.min_size->value > stage.max_size->value) {
    throw UsageError(fmt::format("min-size is above max-size: {} > {}", stage.min_size->value,
                                 stage.max_size->value));
  }
}

}  // namespace

int Settings::shape_count() const {
  int count = 0;
  for (const Stage& stage : stages) count += stage.shapes;
  return count;
}

void validate(const Settings& settings) {
  constexpr double max_seconds = 3.2e8;
  check_range("stage count", static_cast<double>(settings.stages.size()), 1, limits::stages);
  for (const Stage& stage : settings.stages) validate(stage);
  check_range("the sum of shapes over all stages", settings.shape_count(), 1, limits::shapes);
  check_range("palette length", static_cast<double>(settings.palette.size()), 0, limits::palette);
  check_range("palette_size", settings.palette_size, 0, limits::palette);
  check_range("grid.step", settings.grid.step, 1e-4, limits::working_size);
  check_range("grid.angle_step", settings.grid.angle_step, 1e-4, 90);
  check_range("grid.color_step", settings.grid.color_step, 1, 255);
  check_range("grid.max_overhang", settings.grid.max_overhang, 0,
              std::numeric_limits<double>::infinity());
  if (settings.seconds) check_range("time", *settings.seconds, 0, max_seconds);
  if (settings.generations) {
    check_range("generations", *settings.generations, 0, std::numeric_limits<int>::max());
  }
  if (settings.until) check_range("until", *settings.until, 0, 255);
  check_range("population", settings.population, 0, limits::population);
  check_range("elite", settings.elite, 0,
              settings.population > 0 ? settings.population : limits::population);
  check_range("selection", static_cast<int>(settings.selection), 0,
              static_cast<int>(Selection::tournament));
  check_range("tournament-size", settings.tournament_size, 1, limits::population);
  check_range("mutation-scale", settings.mutation_scale, 0, limits::mutation_scale);
  const auto [cross, mutate, cull, grow, reorder, refine] = settings.rates;
  for (const auto& [name, rate] : {std::pair{"cross", cross},
                                   {"mutate", mutate},
                                   {"cull", cull},
                                   {"grow", grow},
                                   {"reorder", reorder},
                                   {"refine", refine}}) {
    check_range(fmt::format("rates.{}", name), rate, 0, 1);
  }
  check_range("refine-steps", settings.refine_steps, 1, limits::refine_steps);
  check_range("instalments", settings.instalments, 1, limits::instalments);
  check_range("threads", settings.threads, 0, limits::threads);
}

Size default_working_size(Size source_size, int shapes) {
  // A few hundred pixels per shape. More would add time, but no detail that the shapes can
  // represent.
  const int base_side = std::max(static_cast<int>(26 * std::sqrt(shapes)), 128);
  // An aspect ratio above 3:2 gets the area of a 3:2 image. The 3% covers rounded 3:2 sizes.
  const double aspect_ratio = 1.0 * source_size.longer_side() /
                              std::max(std::min(source_size.width, source_size.height), 1);
  const double elongation = std::sqrt(std::max(aspect_ratio / (1.5 * 1.03), 1.0));
  const auto side =
      static_cast<int>(std::min<double>(base_side * elongation, limits::working_size));
  return side < source_size.longer_side() ? with_longer_side(source_size, side) : source_size;
}

}  // namespace likeness
