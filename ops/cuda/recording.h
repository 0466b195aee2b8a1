// Work that has been captured as a CUDA graph.

#ifndef TENON_OPS_CUDA_RECORDING_H_
#define TENON_OPS_CUDA_RECORDING_H_

#include <cuda_runtime.h>

#include <memory>

#include "runtime/device.h"
#include "runtime/function_ref.h"

namespace tenon::cuda {

// As Device::Synchronize. It first lets Tenon's captures on other threads end.
Status SynchronizeDevice();

// What a stream knows of one stretch of steps. Work is queued directly the
// first time, captured the second, and replayed from then on, until its plans
// or its arena change.
class Recording {
 public:
  // As Stream::Repeat.
  Status Repeat(cudaStream_t stream, const Stream::Stretch& stretch,
                FunctionRef<Status(bool queue)> run);

 private:
  struct Destroy {
    void operator()(cudaGraphExec_t graph) const;
  };

  Status Capture(cudaStream_t stream, FunctionRef<Status(bool queue)> run);

  Stream::Stretch seen_ = {};
  bool tried_ = false;
  std::unique_ptr<CUgraphExec_st, Destroy> graph_;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_RECORDING_H_
