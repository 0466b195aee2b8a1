#include "ops/cuda/scatter.h"

#include <cstring>

#include "ops/cuda/convert.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/shared/extremes.h"
#include "ops/shared/wrapping.h"

namespace tenon::cuda {
namespace {

template <typename T>
__device__ T Combine(T held, T update, ScatterReduction reduction) {
  if (reduction == ScatterReduction::kMax) return MaxKeepingNan()(held, update);
  if (reduction == ScatterReduction::kMin) return MinKeepingNan()(held, update);
  return reduction == ScatterReduction::kAdd ? WrappingAdd(held, update)
                                             : WrappingMultiply(held, update);
}

// Swaps the word around the element, until no other thread has come between.
template <typename T>
__device__ void CombineAtomically(T* target, T update,
                                  ScatterReduction reduction) {
  using Bits = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  const uintptr_t offset = reinterpret_cast<uintptr_t>(target) % sizeof(Bits);
  auto* const word =
      reinterpret_cast<Bits*>(reinterpret_cast<std::byte*>(target) - offset);
  Bits seen = *word, assumed;
  do {
    assumed = seen;
    Bits wanted = seen;
    std::byte* const element = reinterpret_cast<std::byte*>(&wanted) + offset;
    T held;
    memcpy(&held, element, sizeof held);
    held = Combine(held, update, reduction);
    memcpy(element, &held, sizeof held);
    seen = atomicCAS(word, assumed, wanted);
  } while (seen != assumed);
}

// Calls `apply(position in the output, update)`.
template <typename T, typename Apply>
__global__ void UpdateKernel(Positions positions, int64_t slice,
                             const T* updates, Apply apply) {
  const int64_t i = ThreadInGrid();
  if (i >= positions.count * slice) return;
  const int64_t position = positions.data[i / slice];
  if (position >= 0) apply(position * slice + i % slice, updates[i]);
}

template <typename T, typename Apply>
Status ForEachUpdate(const KernelCall& call, Positions positions, Apply apply) {
  const Tensor& updates = call.inputs[2]->tensor();
  if (updates.size() == 0) return Ok();
  return Launch(call.stream, UpdateKernel<T, Apply>,
                CeilDiv(updates.size(), kBlock), positions,
                updates.size() / positions.count, updates.data<T>(), apply);
}

}  // namespace

template <typename T>
Status Scatter(const KernelCall& call, Positions positions,
               ScatterReduction reduction) {
  const Tensor& data = call.inputs[0]->tensor();
  Tensor& output = call.outputs[0]->tensor();
  if (reduction == ScatterReduction::kNone) {
    TENON_TRY(Convert(data, output, call.stream));
    T* const y = output.mutable_data<T>();
    return ForEachUpdate<T>(
        call, positions,
        [=] __device__(int64_t at, T update) { y[at] = update; });
  }
  Tensor wide =
      Half<T> ? Tensor::Borrow(ElementType::kFloat32, data.shape(),
                               positions.data + positions.count, call.device)
              : output;
  TENON_TRY(Convert(data, wide, call.stream));
  Wide<T>* const totals = wide.mutable_data<Wide<T>>();
  TENON_TRY(
      ForEachUpdate<T>(call, positions, [=] __device__(int64_t at, T update) {
        CombineAtomically(totals + at, Widen(update), reduction);
      }));
  return Convert(wide, output, call.stream);
}

template Status Scatter<Float16>(const KernelCall&, Positions,
                                 ScatterReduction);
template Status Scatter<BFloat16>(const KernelCall&, Positions,
                                  ScatterReduction);
template Status Scatter<float>(const KernelCall&, Positions, ScatterReduction);
template Status Scatter<double>(const KernelCall&, Positions, ScatterReduction);
template Status Scatter<int8_t>(const KernelCall&, Positions, ScatterReduction);
template Status Scatter<int16_t>(const KernelCall&, Positions,
                                 ScatterReduction);
template Status Scatter<int32_t>(const KernelCall&, Positions,
                                 ScatterReduction);
template Status Scatter<int64_t>(const KernelCall&, Positions,
                                 ScatterReduction);
template Status Scatter<uint8_t>(const KernelCall&, Positions,
                                 ScatterReduction);
template Status Scatter<uint16_t>(const KernelCall&, Positions,
                                  ScatterReduction);
template Status Scatter<uint32_t>(const KernelCall&, Positions,
                                  ScatterReduction);
template Status Scatter<uint64_t>(const KernelCall&, Positions,
                                  ScatterReduction);

}  // namespace tenon::cuda
