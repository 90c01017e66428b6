#include "app/media/export.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "app/media/encoders.hpp"
#include "engine/core/extent.hpp"
#include "likeness/geometrize.hpp"
#include "likeness/limits.hpp"

namespace likeness {
namespace {

constexpr Size full_hd{1920, 1080};

bool is_video(Format format) { return format == Format::mp4 || format == Format::webm; }

bool is_animated(const Output& output, const ExportSettings& settings) {
  if (output.is_frame_sequence) return false;
  const bool supports_animation = output.format == Format::webp || output.format == Format::svg;
  return is_video(output.format) || output.format == Format::gif ||
         (supports_animation && settings.animate != Animation::none);
}

int get_max_side(Format format) {
  if (is_video(format) || format == Format::gif) return 8192;
  return format == Format::webp ? 16383 : limits::output_size;
}

/// Browsers lengthen frames at higher rates.
double get_max_frame_rate(Format format) {
  return format == Format::gif ? 50 : format == Format::webp ? 90 : max_frame_rate;
}

RasterOptions make_raster_options(const Output& output, const ExportSettings& settings,
                                  Size image_size) {
  const Format format = output.format;
  Size size = make_svg_style(settings, image_size).size.value_or(image_size);
  if (!settings.output_size && (output.is_frame_sequence || is_animated(output, settings))) {
    size = fit_size(size,
                    {std::min(size.width, full_hd.width), std::min(size.height, full_hd.height)});
  }
  // 4:2:0 chroma subsampling requires even sides.
  if (is_video(format)) size = {std::max(2, size.width & ~1), std::max(2, size.height & ~1)};
  return {size, settings.blur,
          format == Format::jpeg || format == Format::gif || format == Format::mp4};
}

void check_timing(const ExportSettings& settings, double rate_limit, const std::string& name) {
  const auto check_range = [&](std::string_view setting, double value, double max) {
    if (value > 0 && value <= max) return;  // False for NaN.
    throw UsageError(fmt::format("the {} of {} must be above 0 and at most {}; got {}", setting,
                                 name, max, value));
  };
  check_range("duration in seconds", settings.seconds, max_animation_seconds);
  check_range("frame rate", settings.frame_rate, rate_limit);
}

void check_export_settings(const Output& output, const ExportSettings& settings, Size image_size) {
  const Format format = output.format;
  const std::string name = output.path == "-" ? std::string(name_of(format)) : output.path.string();
  if (const int side = settings.output_size.value_or(1); side < 1 || side > limits::output_size) {
    throw UsageError(
        fmt::format("output-size must be from 1 to {}; got {}", limits::output_size, side));
  }
  if (output.is_frame_sequence) {
    if (is_video(format) || format == Format::genome) {
      throw UsageError(fmt::format("{}: frame sequences need png, jpg, webp or svg", name));
    }
    check_timing(settings, max_frame_rate, name);
  }
  if (is_animated(output, settings)) check_timing(settings, get_max_frame_rate(format), name);
  if (format == Format::geometrize || format == Format::forza) {
    if (settings.blur) throw UsageError(fmt::format("{} does not support --blur", name));
    return;
  }
  if (format == Format::genome || format == Format::svg) return;

  const Size size = make_raster_options(output, settings, image_size).size;
  if (size.longer_side() > get_max_side(format)) {
    throw UsageError(fmt::format("{} would be {}x{} px; output-size must be at most {}", name,
                                 size.width, size.height, get_max_side(format)));
  }
}

Timeline make_animation_timeline(const Genome& genome, const ExportSettings& settings,
                                 const Recording* recording) {
  if (settings.animate != Animation::evolution) {
    return make_build_up_timeline(genome, settings.seconds, settings.frame_rate);
  }
  if (recording == nullptr) {
    throw UsageError(
        "--animate evolution needs the run history, which a genome file does not store; use "
        "--animate shapes");
  }
  return make_replay_timeline(recording->get_genomes(), genome, settings.seconds,
                              settings.frame_rate);
}

void write_timeline(const Timeline& timeline, const Output& output, const ExportSettings& settings,
                    const RasterOptions& options, const Image* target) {
  const Genome& genome = *timeline.keyframes.back().genome;
  const SvgStyle style = make_svg_style(settings, genome.picture);
  OutputFile file(output.path);
  const bool is_still = timeline.keyframes.size() == 1;
  switch (output.format) {
    case Format::webp:
      if (!is_still) {
        write_animated_webp(timeline, options, file);
        break;
      }
      [[fallthrough]];
    case Format::png:
    case Format::jpeg: write_raster(genome, options, output.format, file); break;
    case Format::gif: write_gif(timeline, options, file); break;
    case Format::mp4:
    case Format::webm: write_video(timeline, options, output.format, file); break;
    case Format::svg:
      if (!is_still) {
        write_animated_svg(timeline, style, file, options.stop_token);
      } else {
        file.write(to_svg(genome, style));
      }
      break;
    case Format::geometrize: file.write(to_geometrize(genome, target)); break;
    case Format::forza: file.write(to_forza(genome, target)); break;
    case Format::genome: throw UsageError("write_export does not support Format::genome");
  }
  file.commit();
}

}  // namespace

SvgStyle make_svg_style(const ExportSettings& settings, Size image_size) {
  return {settings.output_size ? with_longer_side(image_size, *settings.output_size) : image_size,
          settings.blur, settings.layout};
}

void check_export(const Output& output, const ExportSettings& settings, Size image_size) {
  check_export_settings(output, settings, image_size);
  if (is_video(output.format)) require_encoder(output.format);
  check_writable(output.is_frame_sequence ? get_frame_output(output, 1).path : output.path);
}

void write_export(const Genome& genome, const Output& output, const ExportSettings& settings,
                  const Recording* recording, const Image* target,
                  const std::stop_token& stop_token) try {
  validate(genome);
  check_export_settings(output, settings, genome.picture);
  RasterOptions options = make_raster_options(output, settings, genome.picture);
  options.stop_token = stop_token;
  const Timeline timeline = output.is_frame_sequence || is_animated(output, settings)
                                ? make_animation_timeline(genome, settings, recording)
                                : make_still_timeline(genome);
  if (!output.is_frame_sequence) return write_timeline(timeline, output, settings, options, target);
  tbb::parallel_for_each(timeline.keyframes, [&](const Keyframe& keyframe) {
    const Genome frame_genome = keyframe.to_genome();
    for (int frame = keyframe.begin; frame < keyframe.end; ++frame) {
      throw_if_cancelled(stop_token);
      write_timeline(make_still_timeline(frame_genome), get_frame_output(output, frame + 1),
                     settings, options, target);
    }
  });
} catch (const ExportCancelled&) {
  throw ExportCancelled(fmt::format("the export of {} was cancelled", output.path.string()));
}

}  // namespace likeness
