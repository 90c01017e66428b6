// export_settings.hpp: output size, blur and animation parameters.
#pragma once
#include <cstdint>
#include <optional>

#include "likeness/svg.hpp"

namespace likeness {

/// GIF, video and numbered outputs are always animated (`none` means `shapes` there); WebP and SVG
/// are on request; the other formats never are.
enum class Animation : std::uint8_t { none, shapes, evolution };

inline constexpr double max_animation_seconds = 3600;
inline constexpr double max_frame_rate = 120;

struct ExportSettings {
  /// The longer side. Unset: the source image's size, or at most 1080p for an animation.
  std::optional<int> output_size = {};
  bool blur = false;
  Animation animate = Animation::none;
  double seconds = 5;  ///< Total duration of an animation, including the hold on the last frame.
  double frame_rate = 25;  ///< Frames per second.
  SvgLayout layout = SvgLayout::compact;

  bool operator==(const ExportSettings&) const = default;
};

}  // namespace likeness
