#include "ops/cuda/recording.h"

#include <mutex>
#include <shared_mutex>

#include "ops/cuda/check.h"

namespace tenon::cuda {
namespace {

// Captures share it. CUDA refuses a wait for the whole device during one, and
// spoils the capture.
constinit std::shared_mutex no_capture;

}  // namespace

Status SynchronizeDevice() {
  TENON_TRY(CheckCurrentGpu());
  const std::unique_lock lock(no_capture);
  return Check(cudaDeviceSynchronize(), "wait for the GPU");
}

void Recording::Destroy::operator()(cudaGraphExec_t graph) const {
  Discard(cudaGraphExecDestroy(graph));
}

Status Recording::Capture(cudaStream_t stream,
                          FunctionRef<Status(bool queue)> run) {
  const std::shared_lock lock(no_capture);
  // In this mode, other threads may go on allocating, and waiting for their own
  // streams.
  TENON_TRY(
      Check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal),
            "start a capture"));
  const Status queued = run(true);
  cudaGraph_t captured = nullptr;
  TENON_TRY(Check(cudaStreamEndCapture(stream, &captured), "end a capture"));
  cudaGraphExec_t graph = nullptr;
  const Status made =
      queued.ok()
          ? Check(cudaGraphInstantiate(&graph, captured, 0), "make a graph")
          : queued;
  Discard(cudaGraphDestroy(captured));
  if (made.ok()) graph_.reset(graph);
  return made;
}

Status Recording::Repeat(cudaStream_t stream, const Stream::Stretch& stretch,
                         FunctionRef<Status(bool queue)> run) {
  if (stretch.plans != seen_.plans || stretch.arena != seen_.arena) {
    seen_ = stretch;
    tried_ = false;
    graph_.reset();
    return run(true);
  }
  if (!tried_) {
    tried_ = true;
    // A failed capture has run nothing. If the fault is in the work, it shows
    // again below.
    static_cast<void>(Capture(stream, run));
  }
  if (graph_ == nullptr) return run(true);
  TENON_TRY(run(false));
  return Check(cudaGraphLaunch(graph_.get(), stream), "replay a graph");
}

}  // namespace tenon::cuda
