// As much of CUDA as Tenon uses, for the host. With this in place of NVIDIA's
// header, the backend compiles as ordinary C++, and its kernels run in
// testing/cuda/block.h.

#ifndef TENON_TESTING_CUDA_INCLUDE_CUDA_RUNTIME_H_
#define TENON_TESTING_CUDA_INCLUDE_CUDA_RUNTIME_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "testing/cuda/block.h"
#include "testing/cuda/command.h"

// The names are NVIDIA's.
// NOLINTBEGIN(readability-identifier-naming)

#define __device__
#define __global__
#define __grid_constant__
#define __noinline__
// Blocks run one after another.
#define __shared__ static

struct dim3 {
  dim3(unsigned x = 1) : x(x) {}
  unsigned x;
};

struct ThreadIndex {
  const unsigned& x;
};

inline const ThreadIndex threadIdx = {tenon::launcher::running.thread};
inline const ThreadIndex blockIdx = {tenon::launcher::running.block};

inline void __syncthreads() { tenon::launcher::WaitForBlock(); }

template <typename T>
T __shfl_sync(unsigned mask, T value, int lane) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = tenon::launcher::Shuffle(mask, bits, lane);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename T>
T __shfl_xor_sync(unsigned mask, T value, int bits) {
  return __shfl_sync(mask, value, threadIdx.x % 32 ^ bits);
}

template <typename T>
T __shfl_up_sync(unsigned mask, T value, unsigned gap) {
  const unsigned lane = threadIdx.x % 32;
  return __shfl_sync(mask, value, lane < gap ? lane : lane - gap);
}

// A thread gives way only at a barrier or a shuffle.
template <typename T>
T atomicAdd(T* target, T value) {
  return (*target += value) - value;
}

inline float __uint_as_float(unsigned bits) {
  return std::bit_cast<float>(bits);
}

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorNoDevice,
  cudaErrorLaunchFailure,
  cudaErrorStreamCaptureUnsupported,
  cudaErrorStreamCaptureInvalidated,
};
enum cudaMemcpyKind {
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice
};
enum cudaDeviceAttr { cudaDevAttrComputeCapabilityMajor };
enum cudaMemPoolAttr { cudaMemPoolAttrReleaseThreshold };
enum cudaStreamCaptureMode { cudaStreamCaptureModeThreadLocal };
enum {
  cudaStreamNonBlocking,
  cudaEventDisableTiming,
  cudaMemAllocationTypePinned,
  cudaMemLocationTypeDevice
};

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
using cudaMemPool_t = struct CUmemPoolHandle_st*;
using cudaGraph_t = struct CUgraph_st*;
using cudaGraphExec_t = struct CUgraphExec_st*;

// Neither queues anything: their work is done at once.
inline constexpr cudaStream_t cudaStreamLegacy = nullptr,
                              cudaStreamPerThread = nullptr;

struct cudaMemPoolProps {
  int allocType;
  struct {
    int type;
  } location;
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  cudaStream_t stream;
};

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute,
                                   int device);
cudaError_t cudaDeviceSynchronize();

cudaError_t cudaMalloc(void** block, size_t bytes);
cudaError_t cudaFree(void* block);
cudaError_t cudaMallocHost(void** block, size_t bytes);
cudaError_t cudaFreeHost(void* block);
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool,
                              const cudaMemPoolProps* properties);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool,
                                    cudaMemPoolAttr attribute, void* value);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes);
cudaError_t cudaMallocFromPoolAsync(void** block, size_t bytes,
                                    cudaMemPool_t pool, cudaStream_t stream);
cudaError_t cudaFreeAsync(void* block, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventDestroy(cudaEvent_t event);

cudaError_t cudaStreamBeginCapture(cudaStream_t stream,
                                   cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                 uint64_t flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable);

namespace tenon::launcher {

cudaError_t QueueKernel(const cudaLaunchConfig_t& config,
                        const Commands& kernel);

// For tests: how often each has happened in this process.
struct Counts {
  int64_t kernels;  // That were launched one by one, or captured.
  int64_t replays;
};
Counts CountsSoFar();

}  // namespace tenon::launcher

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config,
                               void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
  const unsigned blocks = config->gridDim.x, threads = config->blockDim.x;
  return [&](Parameters... copies) {
    return tenon::launcher::QueueKernel(
        *config, tenon::launcher::CommandFor([=] {
          tenon::launcher::RunGrid(blocks, threads, [&] { kernel(copies...); });
        }));
  }(arguments...);
}

// NOLINTEND(readability-identifier-naming)

#endif  // TENON_TESTING_CUDA_INCLUDE_CUDA_RUNTIME_H_
