// animated_svg.cpp: SVG with SMIL animation.
#include <fmt/core.h>

#include <span>

#include "app/media/encoders.hpp"
#include "formats/svg/document.hpp"
#include "formats/svg/markup.hpp"

namespace likeness {
namespace {

/// Displays `markup` in frames [`begin`, `end`) of every loop. Browsers ignore an animation whose
/// `keyTimes` does not end at 1 unless its `calcMode` is discrete.
std::string make_timed_group(const std::string& markup, int begin, int end,
                             const Timeline& timeline) {
  const auto format_key_time = [&](int frame) {
    return svg::format_number(1.0 * frame / timeline.get_frame_count(), 6);
  };
  const bool is_final = end == timeline.get_frame_count();
  return fmt::format(
      R"(<g{}><animate attributeName="display" values="none;inline{}" keyTimes="0;{}{}" )"
      R"(calcMode="discrete" dur="{}s" repeatCount="indefinite"/>{}</g>)",
      is_final ? "" : R"( display="none")", is_final ? "" : ";none", format_key_time(begin),
      is_final ? "" : ";" + format_key_time(end), timeline.get_duration(), markup);
}

/// Each shape is written once, and is visible until the loop ends.
std::string format_build_up(const Timeline& timeline) {
  const Genome& genome = *timeline.keyframes.back().genome;
  std::string markup = svg::format_background(genome);
  std::size_t visible_count = 0;
  for (const Keyframe& keyframe : timeline.keyframes) {
    const auto new_shapes =
        std::span(genome.shapes).subspan(visible_count, keyframe.shape_count - visible_count);
    if (!new_shapes.empty()) {
      markup += make_timed_group(svg::format_shapes(new_shapes), keyframe.begin,
                                 timeline.get_frame_count(), timeline);
    }
    visible_count = keyframe.shape_count;
  }
  return markup;
}

std::string format_replay(const Timeline& timeline, const std::stop_token& stop_token) {
  std::string markup;
  for (const Keyframe& keyframe : timeline.keyframes) {
    throw_if_cancelled(stop_token);
    markup += make_timed_group(
        svg::format_background(*keyframe.genome) + svg::format_shapes(keyframe.genome->shapes),
        keyframe.begin, keyframe.end, timeline);
  }
  return markup;
}

}  // namespace

void write_animated_svg(const Timeline& timeline, const SvgStyle& style, OutputFile& file,
                        const std::stop_token& stop_token) {
  const Genome* const result = timeline.keyframes.back().genome;
  const std::string content = timeline.keyframes.front().genome == result
                                  ? format_build_up(timeline)
                                  : format_replay(timeline, stop_token);
  file.write(svg::make_document(content, *result, style));
}

}  // namespace likeness
