#include "app/window/view/render_thread.hpp"

#include <tbb/task_arena.h>

#include <map>
#include <utility>

#include "app/media/band_renderer.hpp"
#include "app/window/view/mipmap.hpp"
#include "app/window/view/visualizations.hpp"
#include "engine/measure/cgroup.hpp"
#include "likeness/render.hpp"

namespace likeness::window {
namespace {

using SharedImage = std::shared_ptr<const Image>;

SharedImage make_shared_image(Image image) {
  return std::make_shared<const Image>(std::move(image));
}

SharedImage flatten_alpha(Image image, const RenderRequest& request) {
  constexpr float checker_size = 8;
  return make_shared_image(composite_over_checkerboard(
      std::move(image), std::max(1, round_to_int(checker_size * request.scale))));
}

/// Applies the export's blur. Above `max_blur_size` the result is upscaled, which loses no detail.
Image render_blurred(const Genome& genome, Size size, Rect region) {
  constexpr int max_blur_size = 1024;
  const Size render_size =
      size.longer_side() > max_blur_size ? with_longer_side(size, max_blur_size) : size;
  return Mipmap(BandRenderer(genome, {.size = render_size, .blur = true}).render_image())
      .resample(size, region);
}

/// Caches the resampled target and the thumbnails between requests.
class ViewRenderer {
 public:
  std::vector<SharedImage> render_view(const RenderRequest& request) {
    if (request.view == View::population) return render_thumbnails(request);
    Genome genome = *request.best;
    genome.shapes.resize(request.shape_count);
    const Size size = get_size(request.placement.bounds);
    const Rect region = request.placement.get_source_rect();
    const bool is_comparison = request.view == View::side_by_side || request.view == View::wipe;
    const SharedImage result = flatten_alpha(is_comparison && request.target->exports_blurred
                                                 ? render_blurred(genome, size, region)
                                                 : render(genome, size, region),
                                             request);
    if (is_comparison) return {get_target_image(request), result};
    if (request.view == View::heat) {
      return {result, make_shared_image(make_heat_map(*get_target_image(request), *result))};
    }
    return {result, make_shared_image(draw_outlines(genome, size, region, request.scale))};
  }

 private:
  SharedImage get_target_image(const RenderRequest& request) {
    if (request.target != target_info_ || !mipmap_) {
      target_info_ = request.target;
      mipmap_.emplace(target_info_->image);
      target_image_ = nullptr;
    }
    if (!target_image_ || request.placement != placement_) {
      placement_ = request.placement;
      target_image_ = flatten_alpha(
          mipmap_->resample(get_size(placement_.bounds), placement_.get_source_rect()), request);
    }
    return target_image_;
  }

  std::vector<SharedImage> render_thumbnails(const RenderRequest& request) {
    const Gallery& gallery = *request.gallery;
    const auto boxes =
        request.stage.get_grid(static_cast<int>(gallery.size()), request.best->picture);
    auto previous_cache = std::exchange(thumbnail_cache_, {});
    std::vector<SharedImage> images;
    for (const Thumbnail& thumbnail : gallery) {
      const Size size = get_size(boxes.front());
      SharedImage image = previous_cache[thumbnail.genome];
      if (!image || image->size != size) {
        image = flatten_alpha(render(*thumbnail.genome, size), request);
      }
      images.push_back(thumbnail_cache_[thumbnail.genome] = image);
    }
    return images;
  }

  std::shared_ptr<const TargetInfo> target_info_;
  std::optional<Mipmap> mipmap_;
  Placement placement_;
  SharedImage target_image_;
  std::map<std::shared_ptr<const Genome>, SharedImage> thumbnail_cache_;
};

}  // namespace

RenderThread::RenderThread(std::function<void()> on_result)
    : on_result_(std::move(on_result)),
      thread_([this](const std::stop_token& stop) { run_loop(stop); }) {}

void RenderThread::submit_request(const RenderRequest& request) {
  if (request == last_request_) return;
  last_request_ = request;
  const std::scoped_lock lock(mutex_);
  pending_request_ = request;
  condition_.notify_one();
}

std::optional<RenderedView> RenderThread::take_result() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return std::exchange(result_, std::nullopt);
}

void RenderThread::run_loop(const std::stop_token& stop) {
  // `render` defaults to all cores; leave most of them to the engine.
  tbb::task_arena arena(std::max(1, get_default_thread_count() / 4));
  ViewRenderer renderer;
  try {
    for (;;) {
      std::unique_lock lock(mutex_);
      condition_.wait(lock, stop, [this] { return pending_request_.has_value(); });
      const std::optional<RenderRequest> request = std::exchange(pending_request_, std::nullopt);
      if (!request || stop.stop_requested()) return;
      lock.unlock();
      auto images = arena.execute([&] { return renderer.render_view(*request); });
      lock.lock();
      result_ = RenderedView{*request, std::move(images)};
      lock.unlock();
      on_result_();
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    on_result_();
  }
}

}  // namespace likeness::window
