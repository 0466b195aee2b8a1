// A context's queue of work on the GPU.

#ifndef TENON_OPS_CUDA_STREAM_H_
#define TENON_OPS_CUDA_STREAM_H_

#include <cuda_runtime.h>

#include <cstddef>
#include <map>
#include <memory>

#include "ops/cuda/fault.h"
#include "ops/cuda/recording.h"
#include "runtime/device.h"

namespace tenon::cuda {

class GpuStream final : public Stream {
 public:
  static Result<std::unique_ptr<Stream>> Create(bool tf32);

  // That of a kernel on the GPU.
  static GpuStream& Of(Stream& stream) {
    return static_cast<GpuStream&>(stream);
  }

  ~GpuStream() override;

  Status Copy(void* target, const Device& target_device, const void* source,
              const Device& source_device, size_t bytes) override;
  Status Synchronize() override;
  Status Begin() override;
  void End() override;
  Status Repeat(const Stretch& stretch,
                FunctionRef<Status(bool queue)> run) override;

  cudaStream_t handle() const { return handle_; }
  Fault* fault() const { return reinterpret_cast<Fault*>(fault_.get()); }
  // Whether libraries may round float32 factors to 10 bits.
  bool tf32() const { return tf32_; }
  // A handle of cuDNN serves one stream at a time, so each stream keeps one.
  std::shared_ptr<void>& convolution_library() { return convolution_library_; }

 private:
  explicit GpuStream(bool tf32) : tf32_(tf32) {}

  // Pinned memory that no queued copy uses.
  Result<std::byte*> Stage(size_t bytes);
  Status Upload(std::byte* target, const std::byte* source, size_t bytes);
  Status Download(std::byte* target, const std::byte* source, size_t bytes);

  bool tf32_;
  cudaStream_t handle_ = nullptr;
  cudaEvent_t inputs_ready_ = nullptr;
  Buffer fault_;
  Buffer staging_;
  size_t staged_ = 0;
  std::map<const void*, Recording> recordings_;
  std::shared_ptr<void> convolution_library_;
};

// `call` is a Call of any operator.
template <typename TypedCall>
Faults FaultsOf(const TypedCall& call) {
  return {GpuStream::Of(call.stream).fault(), call.op.kDef.name};
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_STREAM_H_
