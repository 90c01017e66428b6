// render_thread.hpp: renders views off the UI thread, so that rendering never delays input.
#pragma once
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "app/window/run/snapshot.hpp"
#include "app/window/view/pane_layout.hpp"
#include "app/window/view/viewport.hpp"

namespace likeness::window {

/// All inputs of a view: equal requests give equal pixels.
struct RenderRequest {
  View view = View::side_by_side;
  std::shared_ptr<const TargetInfo> target;
  std::shared_ptr<const Genome> best;
  std::shared_ptr<const Gallery> gallery;
  int shape_count = 0;  ///< The first `shape_count` shapes of `best` are drawn.
  PaneLayout stage;
  Placement placement;
  float scale = 1;  ///< Pixels per layout unit.

  bool operator==(const RenderRequest&) const = default;
};

struct RenderedView {
  RenderRequest request;
  /// The visible part of both panes, or one image per thumbnail in the gallery.
  std::vector<std::shared_ptr<const Image>> images;
};

class RenderThread {
 public:
  /// `on_result` is called on the render thread when `take_result` has a result.
  explicit RenderThread(std::function<void()> on_result);

  /// Replaces any request that has not been started, and ignores one equal to the last.
  void submit_request(const RenderRequest& request);
  /// The latest result, returned once. Rethrows an exception from the render thread.
  [[nodiscard]] std::optional<RenderedView> take_result();

 private:
  void run_loop(const std::stop_token& stop);

  std::function<void()> on_result_;
  RenderRequest last_request_;
  std::mutex mutex_;
  std::condition_variable_any condition_;
  std::optional<RenderRequest> pending_request_;
  std::optional<RenderedView> result_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace likeness::window
