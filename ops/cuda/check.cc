#include "ops/cuda/check.h"

namespace tenon::cuda {

Status Check(cudaError_t result, std::string_view doing) {
  if (result == cudaSuccess) return Ok();
  Discard(result);
  if (result == cudaErrorMemoryAllocation)
    return OutOfMemory("cannot ", doing, ": the GPU is out of memory");
  return Internal("cannot ", doing, ": ", cudaGetErrorString(result));
}

void Discard(cudaError_t result) {
  if (result != cudaSuccess) static_cast<void>(cudaGetLastError());
}

Status CheckCurrentGpu() {
  int current = 0;
  TENON_TRY(Check(cudaGetDevice(&current), "tell which GPU is current"));
  if (current == 0) return Ok();
  return Unsupported("Tenon runs on GPU 0, but this thread has selected GPU ",
                     current, "; choose a GPU with CUDA_VISIBLE_DEVICES");
}

}  // namespace tenon::cuda
