// Work that has been captured as a CUDA graph.

#ifndef TENON_OPS_CUDA_RECORDING_H_
#define TENON_OPS_CUDA_RECORDING_H_

#include <cuda_runtime.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/base/function_ref.h"
#include "runtime/device.h"

namespace tenon::cuda {

// As Device::Synchronize. It first lets Tenon's captures on other threads end.
Status SynchronizeDevice();

// If this thread is capturing, `needed` then lives as long as the graph. A
// library's plan may own the code that it launches.
void KeepWithCapture(std::shared_ptr<const void> needed);

// What a stream knows of one kind of work. It is queued directly the first
// time, captured the second, and replayed from then on, until other work takes
// its name.
//
// Work that CUDA cannot capture goes on being queued directly, and notes why as
// a path. Another library's wait for the whole device spoils a capture in the
// same way, so it is tried again, ever more rarely. Any other error fails the
// run.
class Recording {
 public:
  // As Stream::Repeat.
  Status Repeat(cudaStream_t stream, const Stream::CaptureKey& key,
                FunctionRef<Status(bool queue)> run);

 private:
  struct Destroy {
    void operator()(cudaGraphExec_t graph) const;
  };

  // An error of the kind kUnsupported is a refusal. Nothing has run.
  Status Capture(cudaStream_t stream, FunctionRef<Status(bool queue)> run);

  Stream::CaptureKey seen_ = {};
  uint64_t refused_runs_ = 0;
  std::string refusal_;
  std::vector<std::shared_ptr<const void>> needed_;
  std::unique_ptr<CUgraphExec_st, Destroy> graph_;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_RECORDING_H_
