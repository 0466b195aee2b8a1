// A context's queue of work on the GPU, as kernels see it.

#ifndef TENON_OPS_CUDA_STREAM_H_
#define TENON_OPS_CUDA_STREAM_H_

#include <cuda_runtime.h>

#include <memory>

#include "ops/cuda/fault.h"
#include "runtime/device.h"

namespace tenon::cuda {

class GpuStream : public Stream {
 public:
  static Result<std::unique_ptr<Stream>> Create(bool tf32);

  // That of a kernel on the GPU.
  static GpuStream& Of(Stream& stream) {
    return static_cast<GpuStream&>(stream);
  }

  cudaStream_t handle() const { return handle_; }
  Fault* fault() const { return reinterpret_cast<Fault*>(fault_.get()); }
  // Whether libraries may round float32 factors to 10 bits.
  bool tf32() const { return tf32_; }
  // How many the GPU has. A kernel needs a few blocks for each to fill it.
  int multiprocessors() const { return multiprocessors_; }
  // The libraries' handles and plans. They outlive the stream's graphs.
  std::shared_ptr<void>& libraries() { return libraries_; }

 protected:
  explicit GpuStream(bool tf32) : tf32_(tf32) {}

  bool tf32_;
  int multiprocessors_ = 0;
  cudaStream_t handle_ = nullptr;
  Buffer fault_;
  std::shared_ptr<void> libraries_;
};

// `call` is a Call of any operator.
template <typename TypedCall>
Faults FaultsOf(const TypedCall& call) {
  return {GpuStream::Of(call.stream).fault(), call.op.kDef.name};
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_STREAM_H_
