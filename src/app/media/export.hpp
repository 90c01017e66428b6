// export.hpp: writing a genome as an image, an animation or Geometrize JSON.
#pragma once
#include <stop_token>

#include "app/media/animation/recording.hpp"
#include "formats/export_settings.hpp"
#include "formats/format.hpp"
#include "likeness/error.hpp"

namespace likeness {

/// A stop request ended an export. No file was replaced, except for completed numbered frames.
class ExportCancelled : public Error {
 public:
  using Error::Error;
};

/// The SVG style for a source image of `image_size`.
[[nodiscard]] SvgStyle make_svg_style(const ExportSettings& settings, Size image_size);

/// Validates an output of any Format before a run, and creates its parent directories. Throws
/// UsageError if the format does not support `settings` at `image_size`, and Error if a required
/// ffmpeg encoder is missing or the path is not writable.
void check_export(const Output& output, const ExportSettings& settings, Size image_size);

/// Writes any format but `Format::genome`, atomically. `Animation::evolution` plays `recording` and
/// ends on `genome`; without a recording it is a UsageError. Geometrize and Forza scores are
/// measured against `target`, which has the size of the canvas. `stop_token` is polled for each
/// frame and each band of a raster, never for a still SVG or JSON. Thread-safe. Throws
/// Error, ClosedPipe or ExportCancelled.
void write_export(const Genome& genome, const Output& output, const ExportSettings& settings = {},
                  const Recording* recording = nullptr, const Image* target = nullptr,
                  const std::stop_token& stop_token = {});

}  // namespace likeness
