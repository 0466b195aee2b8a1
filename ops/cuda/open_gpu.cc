#include "ops/cuda/open_gpu.h"

#include <cuda_runtime.h>

#include "ops/cuda/check.h"
#include "ops/cuda/memory.h"
#include "ops/cuda/recording.h"
#include "ops/cuda/stream.h"

namespace tenon::cuda {
namespace {

class Gpu final : public Device {
 public:
  explicit constexpr Gpu(bool tf32) : tf32_(tf32) {}

  std::string_view backend() const override { return "cuda"; }
  Result<Buffer> Allocate(size_t bytes) const override {
    return AllocateOnGpu(bytes);
  }
  Result<std::unique_ptr<Stream>> CreateStream() const override {
    return GpuStream::Create(tf32_);
  }
  Status Synchronize() const override { return SynchronizeDevice(); }

 private:
  bool tf32_;
};

constexpr Gpu kExact(false), kRounding(true);

}  // namespace

Result<const Device*> OpenGpu(bool tf32) {
  int count = 0;
  if (const cudaError_t result = cudaGetDeviceCount(&count);
      result != cudaSuccess) {
    Discard(result);
    return Unsupported(
        "device \"cuda\" needs an NVIDIA GPU and a driver for CUDA 13, and "
        "this machine has ",
        result == cudaErrorNoDevice ? "no GPU" : "no such driver that works",
        " (", cudaGetErrorString(result), ")");
  }
  int generation = 0;
  TENON_TRY(Check(
      cudaDeviceGetAttribute(&generation, cudaDevAttrComputeCapabilityMajor, 0),
      "tell the GPU's kind"));
  if (generation < 8)
    return Unsupported(
        "device \"cuda\" needs compute capability 8.0 or later, and this GPU "
        "has ",
        generation, ".x");
  return tf32 ? &kRounding : &kExact;
}

Result<Tensor> Upload(const Tensor& tensor, const Device& gpu) {
  TENON_ASSIGN(Tensor copy,
               Tensor::Allocate(tensor.type(), tensor.shape(), gpu));
  // Memory from the pool is ready only for work on the stream that asked for
  // it.
  const cudaStream_t stream = StreamOfThisThread();
  TENON_TRY(
      Check(cudaMemcpyAsync(copy.mutable_raw(), tensor.raw(), tensor.bytes(),
                            cudaMemcpyHostToDevice, stream),
            "copy to the GPU"));
  TENON_TRY(Check(cudaStreamSynchronize(stream), "copy to the GPU"));
  return copy;
}

}  // namespace tenon::cuda
