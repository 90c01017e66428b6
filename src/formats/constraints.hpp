// constraints.hpp: the restrictions that an output format imposes on a run's settings.
#pragma once
#include "formats/format.hpp"
#include "likeness/settings.hpp"

namespace likeness {

/// Which settings the user specified. A format overrides an unsupported default, but rejects an
/// unsupported explicit value.
struct ExplicitSettings {
  bool shapes = false;    ///< The shape count.
  bool kinds = false;     ///< In any stage.
  bool no_spill = false;  ///< As true or false.
  bool vertices = false;
  bool inherited_kinds = false;  ///< The kinds came only from the `from` file.
};

/// Whether the format stores only integer coordinates at the working size.
[[nodiscard]] constexpr bool has_pixel_grid(Format format) { return format == Format::forza; }

/// Restricts `settings` so that `format` represents the result exactly; call it for each output.
/// Only Geometrize and Forza have restrictions. `transparent` is the target's
/// `has_visible_transparency` and `canvas` its working size. Throws UsageError, naming the
/// unsupported setting.
[[nodiscard]] Settings constrain_to_format(Settings settings, Format format,
                                           ExplicitSettings explicit_settings, bool transparent,
                                           Size canvas);

}  // namespace likeness
