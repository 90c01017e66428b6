// graph.hpp: a series of launches, recorded once and then queued with one call.
#pragma once
#include "runtime/stream.hpp"

namespace likeness::cuda {

class Graph {
 public:
  /// Records what `launch` queues on the stream, without running it.
  Graph(const Stream& stream, const auto& launch) {
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    cudaGraph_t graph = nullptr;
    try {
      launch();
    } catch (...) {
      clear_error(cudaStreamEndCapture(stream, &graph));
      const GraphHandle discarded(graph);
      throw;
    }
    check(cudaStreamEndCapture(stream, &graph));
    const GraphHandle owner(graph);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, graph));
    executable_.reset(executable);
  }

  void launch(const Stream& stream) const { check(cudaGraphLaunch(executable_.get(), stream)); }

 private:
  using GraphHandle = Handle<cudaGraph_t, cudaGraphDestroy>;

  Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace likeness::cuda
