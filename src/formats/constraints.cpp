#include "formats/constraints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "formats/geometrize/types.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

/// Removes the unsupported kinds, leaving `fallback` if none remains. Returns the first removed.
std::optional<ShapeKind> remove_unsupported_kinds(Stage& stage, bool (*is_supported)(ShapeKind),
                                                  ShapeKind fallback) {
  const auto first = std::ranges::find_if_not(stage.kinds, is_supported);
  if (first == stage.kinds.end()) return {};
  const ShapeKind kind = *first;
  std::erase_if(stage.kinds, std::not_fn(is_supported));
  if (stage.kinds.empty()) stage.kinds = {fallback};
  return kind;
}

void constrain_to_geometrize(Stage& stage, ExplicitSettings explicit_settings, Size canvas) {
  const auto kind = remove_unsupported_kinds(stage, is_geometrize_kind, ShapeKind::triangle);
  if (kind && !explicit_settings.inherited_kinds) {
    throw UsageError(fmt::format("shape: Geometrize's format has no {}", name_of(*kind)));
  }
  if (std::ranges::all_of(stage.kinds, is_filled)) return;
  const Length width{100 * geometrize_stroke_width / static_cast<float>(canvas.longer_side()),
                     true};
  if (stage.stroke_width.value_or(width) != width) {
    throw UsageError("stroke-width: Geometrize's strokes are always one pixel of the working size");
  }
  stage.stroke_width = width;
}

void constrain_to_forza(Stage& stage, ExplicitSettings explicit_settings) {
  const auto kind = remove_unsupported_kinds(stage, is_forza_kind, ShapeKind::rotated_ellipse);
  if (kind && explicit_settings.kinds && !explicit_settings.inherited_kinds) {
    throw UsageError(fmt::format("shape: Forza has no {}; use rotated-ellipse, ellipse or circle",
                                 name_of(*kind)));
  }
  if (!stage.alpha) return;
  if (stage.alpha->max < min_forza_alpha) {
    throw UsageError(
        fmt::format("alpha: Forza needs at least {}; got {}", min_forza_alpha, stage.alpha->max));
  }
  stage.alpha->min = std::max(stage.alpha->min, min_forza_alpha);
}

void constrain_to_forza(Settings& settings, ExplicitSettings explicit_settings, bool transparent) {
  for (Stage& stage : settings.stages) constrain_to_forza(stage, explicit_settings);
  settings.grid.step = 1;
  settings.grid.angle_step = 1;
  // The importers' mask layers hide only this much around the canvas.
  settings.grid.max_overhang = std::min(settings.grid.max_overhang, 0.5F);
  if (transparent) {
    if (explicit_settings.no_spill && !settings.no_spill) {
      throw UsageError("no-spill: false is invalid for Forza output of a transparent input");
    }
    settings.no_spill = true;
  }
  const bool visible_background = settings.background ? settings.background->a != 0 : !transparent;
  const int max_shape_count = get_max_forza_shape_count(visible_background);
  if (settings.shape_count() > max_shape_count) {
    throw UsageError(fmt::format("shapes: Forza's {} layers allow at most {}; got {}",
                                 max_forza_layers, max_shape_count, settings.shape_count()));
  }
}

}  // namespace

Settings constrain_to_format(Settings settings, Format format, ExplicitSettings explicit_settings,
                             bool transparent, Size canvas) {
  if (format == Format::forza) constrain_to_forza(settings, explicit_settings, transparent);
  if (format == Format::geometrize) {
    for (Stage& stage : settings.stages) constrain_to_geometrize(stage, explicit_settings, canvas);
  }
  return settings;
}

}  // namespace likeness
