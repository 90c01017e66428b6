// frames.hpp: the pipeline that renders frames and encodes them in parallel.
#pragma once
#include <functional>
#include <memory>

#include "app/media/animation/timeline.hpp"
#include "app/media/band_renderer.hpp"

namespace likeness {

struct Frame {
  std::shared_ptr<const Image> image;
  std::shared_ptr<const Image> previous_image;  ///< Null for the first frame.
  int duration_ticks = 0;

  [[nodiscard]] bool is_changed(int x, int y) const {
    return !previous_image || previous_image->at(x, y) != image->at(x, y);
  }
};

/// Appends an encoded frame to its file.
using AppendFrame = std::move_only_function<void()>;

/// Calls `encode` concurrently, and the functions that it returns serially, in frame order.
void encode_frames(const Timeline& timeline, const RasterOptions& options, int ticks_per_second,
                   const std::function<AppendFrame(const Frame&)>& encode);

}  // namespace likeness
