#include "app/media/animation/frames.hpp"

#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "app/media/encoders.hpp"

namespace likeness {
namespace {

/// Bounds the memory of the frames that are being encoded: eight at 1080p.
constexpr std::size_t max_pixels_in_flight = 16UZ << 20;

struct PipelineSlot {
  Frame frame;
  AppendFrame append;
};

}  // namespace

void encode_frames(const Timeline& timeline, const RasterOptions& options, int ticks_per_second,
                   const std::function<AppendFrame(const Frame&)>& encode) {
  // Rounds timestamps, not durations, so that the error does not accumulate.
  const auto to_ticks = [&](int frame) {
    return static_cast<int>(std::lround(1.0 * frame * ticks_per_second / timeline.frame_rate));
  };
  // The frames are held here because a pipeline that throws does not destroy its waiting tokens.
  std::vector<PipelineSlot> slots(
      std::clamp(max_pixels_in_flight / options.size.area(), 1UZ, 64UZ));
  std::size_t next_index = 0;
  std::shared_ptr<const Image> previous_image;
  const auto render_frame = [&](tbb::flow_control& flow) -> PipelineSlot* {
    if (next_index == timeline.keyframes.size()) {
      flow.stop();
      return nullptr;
    }
    throw_if_cancelled(options.stop_token);
    PipelineSlot& slot = slots[next_index % slots.size()];
    const Keyframe& keyframe = timeline.keyframes[next_index++];
    const auto image =
        std::make_shared<const Image>(BandRenderer(keyframe.to_genome(), options).render_image());
    slot.frame = {image, std::exchange(previous_image, image),
                  to_ticks(keyframe.end) - to_ticks(keyframe.begin)};
    return &slot;
  };
  const auto encode_frame = [&](PipelineSlot* slot) {
    slot->append = encode(std::exchange(slot->frame, {}));
    return slot;
  };
  const auto append_frame = [](PipelineSlot* slot) { std::exchange(slot->append, nullptr)(); };

  using enum tbb::filter_mode;
  tbb::parallel_pipeline(
      slots.size(), tbb::make_filter<void, PipelineSlot*>(serial_in_order, render_frame) &
                        tbb::make_filter<PipelineSlot*, PipelineSlot*>(parallel, encode_frame) &
                        tbb::make_filter<PipelineSlot*, void>(serial_in_order, append_frame));
}

}  // namespace likeness
