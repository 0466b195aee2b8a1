#include "ops/cuda/recording.h"

#include <bit>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "ops/cuda/check.h"
#include "runtime/path_log.h"

namespace tenon::cuda {
namespace {

// Captures share it. CUDA refuses a wait for the whole device during one, and
// spoils the capture.
constinit std::shared_mutex no_capture;

thread_local std::vector<std::shared_ptr<const void>>* needed_by_capture =
    nullptr;

// As Check, with kUnsupported for an error that only rules out a graph.
Status CheckCapture(cudaError_t result, std::string_view doing) {
  // The emulator has no name for cudaErrorNotSupported.
  constexpr int kNotSupported = 801;
  const bool refuses = result == cudaErrorStreamCaptureUnsupported ||
                       result == cudaErrorStreamCaptureInvalidated ||
                       static_cast<int>(result) == kNotSupported;
  const Status status = Check(result, doing);
  return refuses ? Unsupported(status.message()) : status;
}

}  // namespace

Status SynchronizeDevice() {
  TENON_TRY(CheckCurrentGpu());
  const std::unique_lock lock(no_capture);
  return Check(cudaDeviceSynchronize(), "wait for the GPU");
}

void KeepWithCapture(std::shared_ptr<const void> needed) {
  if (needed_by_capture != nullptr)
    needed_by_capture->push_back(std::move(needed));
}

void Recording::Destroy::operator()(cudaGraphExec_t graph) const {
  Discard(cudaGraphExecDestroy(graph));
}

Status Recording::Capture(cudaStream_t stream,
                          FunctionRef<Status(bool queue)> run) {
  const std::shared_lock lock(no_capture);
  // In this mode, other threads may go on allocating, and waiting for their own
  // streams.
  TENON_TRY(CheckCapture(
      cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal),
      "start a capture"));
  needed_.clear();
  const Status queued = [&] {
    struct Scope {
      ~Scope() { needed_by_capture = nullptr; }
    } const scope;
    needed_by_capture = &needed_;
    return run(true);
  }();
  cudaGraph_t captured = nullptr;
  const Status ended =
      CheckCapture(cudaStreamEndCapture(stream, &captured), "end a capture");
  // Once a capture is spoilt, every call in it fails, and the first says where.
  if (!ended.ok())
    return {ended.code(), StrCat((queued.ok() ? ended : queued).message())};
  cudaGraphExec_t graph = nullptr;
  const Status made =
      queued.ok() ? CheckCapture(cudaGraphInstantiate(&graph, captured, 0),
                                 "make a graph")
                  : queued;
  Discard(cudaGraphDestroy(captured));
  if (made.ok()) graph_.reset(graph);
  return made;
}

Status Recording::Repeat(cudaStream_t stream, const Stream::CaptureKey& key,
                         FunctionRef<Status(bool queue)> run) {
  if (key.plans != seen_.plans || key.arena != seen_.arena) {
    *this = Recording();
    seen_ = key;
    return run(true);
  }
  if (graph_ == nullptr && std::has_single_bit(refused_runs_ + 1)) {
    const Status captured = Capture(stream, run);
    if (captured.code() != StatusCode::kUnsupported) TENON_TRY(captured);
    refusal_ = captured.message();
  }
  if (graph_ == nullptr) {
    ++refused_runs_;
    TENON_TRY(run(true));
    NotePath(refusal_);
    return Ok();
  }
  // The GPU starts while the host does its bookkeeping.
  TENON_TRY(Check(cudaGraphLaunch(graph_.get(), stream), "replay a graph"));
  return run(false);
}

}  // namespace tenon::cuda
