#include "ops/cuda/scatter.h"

#include <cstring>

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
    held = Narrow<T>(Combine(Widen(held), Widen(update), reduction));
    memcpy(element, &held, sizeof held);
    seen = atomicCAS(word, assumed, wanted);
  } while (seen != assumed);
}

}  // namespace

template <typename T>
Status Scatter(const KernelCall& call, Positions positions,
               ScatterReduction reduction) {
  const Tensor &data = call.inputs[0]->tensor(),
               &given = call.inputs[2]->tensor();
  T* const output = call.outputs[0]->tensor().mutable_data<T>();
  TENON_TRY(call.stream.Copy(output, call.device, data.raw(), call.device,
                             data.bytes()));
  if (given.size() == 0) return Ok();
  const T* const updates = given.data<T>();
  const int64_t slice = given.size() / positions.count;
  return ForEach(call.stream, given.size(), [=] __device__(int64_t i) {
    const int64_t position = positions.data[i / slice];
    if (position < 0) return;
    T* const target = output + position * slice + i % slice;
    if (reduction == ScatterReduction::kNone) {
      *target = updates[i];
    } else {
      CombineAtomically(target, updates[i], reduction);
    }
  });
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
