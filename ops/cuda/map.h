// Applies a function to every element of up to three inputs that broadcast:
//
//   RunBinary<T, bool>(call, [] __device__(auto a, auto b) { return a < b; });
//
// The function sees Wide numbers. The output may be an input of the same shape
// and element size.

#ifndef TENON_OPS_CUDA_MAP_H_
#define TENON_OPS_CUDA_MAP_H_

#include <algorithm>
#include <cstdint>
#include <utility>

#include "ops/cuda/launch.h"
#include "ops/cuda/nest.h"
#include "ops/cuda/number.h"
#include "runtime/kernel.h"

namespace tenon::cuda {

template <int kWidth, typename T>
__device__ Pack<T, kWidth> LoadOrRepeat(const T* first, bool varies) {
  if (varies) return Pack<T, kWidth>::At(first);
  Pack<T, kWidth> pack;
  for (T& item : pack.items) item = *first;
  return pack;
}

template <int kWidth, typename Function, typename Out, typename... In>
__device__ void MapPacks(const Function& function, Out* output,
                         const Pack<In, kWidth>... packs) {
  Pack<Out, kWidth> results;
  for (int i = 0; i < kWidth; ++i)
    results.items[i] = Narrow<Out>(function(Widen(packs.items[i])...));
  results.Store(output);
}

template <int kWidth, size_t... kInput, typename Function, typename Out,
          typename... In>
__device__ void MapAt(std::index_sequence<kInput...>, const Nest& nest,
                      int64_t position, const Function& function, Out* output,
                      const In*... inputs) {
  const Offsets at = nest.At(position), steps = nest.innermost().strides;
  MapPacks<kWidth>(
      function, output + position,
      LoadOrRepeat<kWidth>(inputs + at[kInput], steps[kInput] != 0)...);
}

template <int kWidth, typename Function, typename Out, typename... In>
__global__ void MapKernel(const __grid_constant__ Nest nest, int64_t begin,
                          int64_t end, Function function, Out* output,
                          const In*... inputs) {
  const int64_t position = begin + ThreadInGrid() * kWidth;
  if (position < end)
    MapAt<kWidth>(std::index_sequence_for<In...>(), nest, position, function,
                  output, inputs...);
}

// How many elements from the start can be taken a pack at a time.
template <int kWidth, typename Out, typename... In>
int64_t CountPacked(const Nest& nest, Out* output, const In*... inputs) {
  const auto [extent, steps] = nest.innermost();
  bool aligned = Pack<Out, kWidth>::Aligns(output) &&
                 (nest.depth() == 1 || extent % kWidth == 0);
  size_t i = 0;
  ((aligned &= steps[i++] == 0 || Pack<In, kWidth>::Aligns(inputs)), ...);
  return aligned ? nest.steps() / kWidth * kWidth : 0;
}

template <typename Function, typename Out, typename... In>
Status Map(Stream& stream, const Nest& nest, Function function, Out* output,
           const In*... inputs) {
  TENON_TRY(nest.Check());
  // Packs are for the types that models hold in bulk. Each costs time to
  // compile.
  constexpr size_t kLargest = std::max({sizeof(Out), sizeof(In)...});
  int64_t packed = 0;
  if constexpr ((kLargest == 2 || kLargest == 4) &&
                !(std::is_integral_v<In> && ...)) {
    constexpr int kWidth = 16 / kLargest;
    packed = CountPacked<kWidth>(nest, output, inputs...);
    TENON_TRY(Launch(stream, MapKernel<kWidth, Function, Out, In...>,
                     CeilDiv(packed / kWidth, kBlock), nest, 0, packed,
                     function, output, inputs...));
  }
  return Launch(stream, MapKernel<1, Function, Out, In...>,
                CeilDiv(nest.steps() - packed, kBlock), nest, packed,
                nest.steps(), function, output, inputs...);
}

template <typename Out, typename... In, typename Function, typename... Tensors>
Status MapTensors(Stream& stream, Function function, Tensor& output,
                  const Tensors&... inputs) {
  return Map(stream, Nest::Broadcasting(output.shape(), {inputs.shape()...}),
             function, reinterpret_cast<Out*>(output.mutable_raw()),
             reinterpret_cast<const In*>(inputs.raw())...);
}

// These compute the first output from the first inputs.

template <typename T, typename Out = T, typename Function>
Status RunUnary(const KernelCall& call, Function function) {
  return MapTensors<Out, T>(call.stream, function, call.outputs[0]->tensor(),
                            call.inputs[0]->tensor());
}

template <typename T, typename Out = T, typename Function>
Status RunBinary(const KernelCall& call, Function function) {
  return MapTensors<Out, T, T>(call.stream, function, call.outputs[0]->tensor(),
                               call.inputs[0]->tensor(),
                               call.inputs[1]->tensor());
}

// Combines all the inputs, two at a time.
template <typename T, typename Function>
Status RunVariadic(const KernelCall& call, Function function) {
  Tensor& output = call.outputs[0]->tensor();
  const Tensor& first = call.inputs[0]->tensor();
  if (call.inputs.size() == 1)
    return call.stream.Copy(output.mutable_raw(), call.device, first.raw(),
                            call.device, first.bytes());
  for (size_t i = 1; i < call.inputs.size(); ++i) {
    TENON_TRY(MapTensors<T, T, T>(call.stream, function, output,
                                  i == 1 ? first : output,
                                  call.inputs[i]->tensor()));
  }
  return Ok();
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_MAP_H_
