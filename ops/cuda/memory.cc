#include "ops/cuda/memory.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "ops/cuda/check.h"
#include "runtime/memory_budget.h"

namespace tenon::cuda {
namespace {

thread_local cudaStream_t running_stream = nullptr;

Result<cudaMemPool_t> CreatePool() {
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool = nullptr;
  TENON_TRY(
      Check(cudaMemPoolCreate(&pool, &properties), "create a memory pool"));
  // By default a pool gives up its free memory at every wait.
  uint64_t kept = UINT64_MAX;
  TENON_TRY(Check(
      cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
      "set up a memory pool"));
  return pool;
}

// Sessions may outlive static objects.
const Result<cudaMemPool_t>& Pool() {
  static const auto* const pool = new Result<cudaMemPool_t>(CreatePool());
  return *pool;
}

// Outside a run no queued work can use the block, since every run ends with a
// wait.
void ReturnToPool(std::byte* block) {
  Discard(cudaFreeAsync(block, StreamOfThisThread()));
}

}  // namespace

void SetRunningStream(cudaStream_t stream) { running_stream = stream; }

cudaStream_t StreamOfThisThread() {
  return running_stream != nullptr ? running_stream : cudaStreamPerThread;
}

Result<Buffer> AllocateOnGpu(size_t bytes) {
  const size_t size = std::max(bytes, size_t{1});
  const auto check = [&](cudaError_t result) {
    if (result == cudaSuccess) return Ok();
    return Check(result, StrCat("allocate ", bytes, " bytes"));
  };
  void* block = nullptr;
  if (running_stream == nullptr) {
    TENON_TRY(CheckCurrentGpu());
    TENON_TRY(check(cudaMalloc(&block, size)));
    return Buffer(static_cast<std::byte*>(block),
                  [](std::byte* each) { Discard(cudaFree(each)); });
  }
  MemoryBudget::Claim claim;
  TENON_TRY(claim.RaiseTo(bytes));
  TENON_TRY(Pool().status());
  TENON_TRY(
      check(cudaMallocFromPoolAsync(&block, size, *Pool(), running_stream)));
  return Buffer(
      static_cast<std::byte*>(block),
      [claim = std::move(claim)](std::byte* each) { ReturnToPool(each); });
}

Result<Buffer> AllocatePinned(size_t bytes) {
  void* block = nullptr;
  TENON_TRY(Check(cudaMallocHost(&block, bytes), "pin memory"));
  return Buffer(static_cast<std::byte*>(block),
                [](std::byte* each) { Discard(cudaFreeHost(each)); });
}

void TrimPool() {
  Discard(cudaStreamSynchronize(cudaStreamPerThread));
  if (Pool().ok()) Discard(cudaMemPoolTrimTo(*Pool(), 0));
}

}  // namespace tenon::cuda
