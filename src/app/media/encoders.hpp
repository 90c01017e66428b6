// encoders.hpp: the file formats that `write_export` dispatches to.
#pragma once
#include "app/io/output_file.hpp"
#include "app/media/animation/timeline.hpp"
#include "app/media/band_renderer.hpp"
#include "app/media/export.hpp"

namespace likeness {

/// A still PNG, JPEG or WebP.
void write_raster(const Genome& genome, const RasterOptions& options, Format format,
                  OutputFile& file);
/// Requires `options.over_white`.
void write_gif(const Timeline& timeline, const RasterOptions& options, OutputFile& file);
void write_animated_webp(const Timeline& timeline, const RasterOptions& options, OutputFile& file);
/// Uses SMIL, which also runs inside an <img>. A viewer without SMIL shows the last keyframe.
void write_animated_svg(const Timeline& timeline, const SvgStyle& style, OutputFile& file,
                        const std::stop_token& stop_token);
/// MP4 or WebM. Both sides of `options.size` must be even.
void write_video(const Timeline& timeline, const RasterOptions& options, Format format,
                 OutputFile& file);
/// Throws Error unless the PATH has an ffmpeg with the encoder for `format`.
void require_encoder(Format format);

inline void throw_if_cancelled(const std::stop_token& stop_token) {
  if (stop_token.stop_requested()) throw ExportCancelled("the export was cancelled");
}

}  // namespace likeness
