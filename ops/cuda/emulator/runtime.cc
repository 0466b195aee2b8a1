// The functions of include/cuda_runtime.h. Nothing that is queued runs before
// its stream is waited for, and what a capture forbids is an error.

#include <cuda_runtime.h>

#include <atomic>
#include <cstring>
#include <mutex>
#include <set>
#include <utility>

#include "ops/cuda/emulator/coprocessor.h"

// NOLINTBEGIN(readability-identifier-naming)

using tenon::emulator::CommandFor;
using tenon::emulator::Commands;
using tenon::emulator::GpuBlock;
using tenon::emulator::PinnedBlock;

struct CUstream_st {
  Commands queued;
};

struct CUgraph_st {
  cudaStream_t stream;
  Commands commands;
  bool is_valid = true;
};

struct CUgraphExec_st {
  Commands commands;
};

namespace {

thread_local cudaGraph_t capture = nullptr;
std::atomic<int64_t> kernels = 0, replays = 0;
std::atomic<int> captures = 0;  // In progress, on any thread.

// It guards the set and each queue, which any thread may drain.
std::mutex streams_mutex;
// Sessions may outlive static objects.
auto& streams = *new std::set<cudaStream_t>;

cudaError_t Run(const Commands& commands) {
  return tenon::emulator::Execute(commands) ? cudaSuccess
                                            : cudaErrorLaunchFailure;
}

cudaError_t Queue(cudaStream_t stream, const Commands& commands) {
  if (stream == nullptr) return Run(commands);
  const std::scoped_lock lock(streams_mutex);
  (capture != nullptr && capture->stream == stream ? capture->commands
                                                   : stream->queued) +=
      commands;
  return cudaSuccess;
}

// CUDA allows a few more things than this does, but a replay would repeat them.
bool SpoilsCapture() {
  if (capture != nullptr) capture->is_valid = false;
  return capture != nullptr;
}

}  // namespace

cudaError_t tenon::emulator::QueueKernel(const cudaLaunchConfig_t& config,
                                         const Commands& kernel) {
  if (config.gridDim.x == 0 || config.gridDim.x > INT32_MAX)
    return cudaErrorInvalidValue;
  ++kernels;
  return Queue(config.stream, kernel);
}

tenon::emulator::Counts tenon::emulator::CountsSoFar() {
  return {kernels, replays};
}

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaErrorLaunchFailure:
      return "a kernel has crashed in the emulator";
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureInvalidated:
      return "it is not allowed during a capture";
    default:
      return "the emulator refuses an argument";
  }
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  // With few multiprocessors, small cases take the paths for large work too.
  *value = attribute == cudaDevAttrMultiProcessorCount ? 4 : 9;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
  *attributes = {};
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute, int) {
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* target, int byte, size_t bytes,
                            cudaStream_t stream) {
  if (!GpuBlock::Holds(target)) return cudaErrorInvalidValue;
  return Queue(stream, CommandFor([=] { std::memset(target, byte, bytes); }));
}

cudaError_t cudaMallocFromPoolAsync(void** block, size_t bytes, cudaMemPool_t,
                                    cudaStream_t stream) {
  if (SpoilsCapture()) return cudaErrorStreamCaptureUnsupported;
  *block = GpuBlock::Reserve(bytes);
  return *block != nullptr ? Queue(stream, GpuBlock::Map(*block))
                           : cudaErrorMemoryAllocation;
}

cudaError_t cudaFreeAsync(void* block, cudaStream_t stream) {
  return SpoilsCapture() ? cudaErrorStreamCaptureUnsupported
                         : Queue(stream, GpuBlock::Release(block));
}

cudaError_t cudaMalloc(void** block, size_t bytes) {
  return cudaMallocFromPoolAsync(block, bytes, nullptr, nullptr);
}

cudaError_t cudaFree(void* block) { return cudaFreeAsync(block, nullptr); }

cudaError_t cudaMallocHost(void** block, size_t bytes) {
  if (SpoilsCapture()) return cudaErrorStreamCaptureUnsupported;
  *block = PinnedBlock::Allocate(bytes);
  return *block != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFreeHost(void* block) {
  PinnedBlock::Free(block);
  return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t*, const cudaMemPoolProps*) {
  return cudaSuccess;
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) {
  return cudaSuccess;
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  if (kind != cudaMemcpyDeviceToDevice && SpoilsCapture())
    return cudaErrorStreamCaptureUnsupported;
  const bool target_suits = kind == cudaMemcpyDeviceToHost
                                ? PinnedBlock::Holds(target)
                                : GpuBlock::Holds(target);
  if (!target_suits ||
      GpuBlock::Holds(source) == (kind == cudaMemcpyHostToDevice))
    return cudaErrorInvalidValue;
  if (GpuBlock::Holds(source) || PinnedBlock::Holds(source))
    return Queue(stream,
                 CommandFor([=] { std::memcpy(target, source, bytes); }));
  // Memory that is not pinned is read at once.
  return Queue(stream, CommandFor(
                           [=](std::string_view data) {
                             data.copy(static_cast<char*>(target), bytes);
                           },
                           {static_cast<const char*>(source), bytes}));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  const std::scoped_lock lock(streams_mutex);
  *stream = new CUstream_st;
  streams.insert(*stream);
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const std::scoped_lock lock(streams_mutex);
  streams.erase(stream);
  const cudaError_t result = Run(stream->queued);
  delete stream;
  return result;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (SpoilsCapture()) return cudaErrorStreamCaptureUnsupported;
  const std::scoped_lock lock(streams_mutex);
  return stream != nullptr ? Run(std::exchange(stream->queued, {}))
                           : cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  if (captures > 0) return cudaErrorStreamCaptureUnsupported;
  const std::scoped_lock lock(streams_mutex);
  for (const cudaStream_t stream : streams) {
    if (Run(std::exchange(stream->queued, {})) != cudaSuccess)
      return cudaErrorLaunchFailure;
  }
  return cudaSuccess;
}

// Events are recorded only on the default stream, which has nothing to wait
// for.
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t stream) {
  return stream == cudaStreamLegacy ? cudaSuccess : cudaErrorInvalidValue;
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned) {
  return cudaSuccess;
}
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) {
  return cudaSuccess;
}
cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  if (SpoilsCapture()) return cudaErrorStreamCaptureUnsupported;
  capture = new CUgraph_st{stream};
  ++captures;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  if (capture == nullptr || capture->stream != stream)
    return cudaErrorInvalidValue;
  *graph = std::exchange(capture, nullptr);
  --captures;
  if ((*graph)->is_valid) return cudaSuccess;
  delete std::exchange(*graph, nullptr);
  return cudaErrorStreamCaptureInvalidated;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                 uint64_t) {
  *runnable = new CUgraphExec_st{graph->commands};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream) {
  ++replays;
  return Queue(stream, runnable->commands);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) {
  delete runnable;
  return cudaSuccess;
}

// NOLINTEND(readability-identifier-naming)
