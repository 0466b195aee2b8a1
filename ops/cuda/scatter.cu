#include "ops/cuda/scatter.h"

#include <bit>
#include <cmath>

#include "ops/cuda/convert.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/cuda/sort.h"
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

// The updates for one element of the output, in their order.
template <typename T>
struct Group {
  __device__ Wide<T> operator[](int64_t i) const {
    return Widen(column[first[i].index * slice]);
  }

  const KeyedIndex* first;
  int64_t size;
  const T* column;
  int64_t slice;
};

// Of `held` and the group. No sum overflows, and integers round down.
template <typename T>
__device__ T Mean(T held, const Group<T>& group) {
  const int64_t terms = group.size + 1;
  if constexpr (Floating<T>) {
    const auto mean_through = [&](double scale) {
      double total = Widen(held) * scale;
      for (int64_t i = 0; i < group.size; ++i) total += group[i] * scale;
      return total / terms / scale;
    };
    const double mean = mean_through(1);
    return Narrow<T>(std::isfinite(mean) ? mean : mean_through(0x1p-64));
  } else {
    __int128 total = +held;
    for (int64_t i = 0; i < group.size; ++i) total += group[i];
    return static_cast<T>(total / terms - (total % terms < 0 ? 1 : 0));
  }
}

template <typename T>
__device__ T Reduce(T held, const Group<T>& group, ScatterReduction reduction) {
  if (reduction == ScatterReduction::kMean) return Mean(held, group);
  Wide<T> total = Widen(held);
  for (int64_t i = 0; i < group.size; ++i)
    total = Combine(total, group[i], reduction);
  return Narrow<T>(total);
}

// The updates by their position, and those of one position in their order.
// An index that is out of range has the key of the padding.
Result<const KeyedIndex*> SortUpdates(const KernelCall& call,
                                      Positions positions) {
  auto* const items = reinterpret_cast<KeyedIndex*>(
      call.scratch + positions.count * sizeof(int64_t));
  const int64_t capacity = std::bit_ceil<uint64_t>(positions.count);
  TENON_TRY(ForEach(call.stream, capacity, [=] __device__(int64_t i) {
    items[i] = i < positions.count && positions.data[i] >= 0
                   ? KeyedIndex{static_cast<uint64_t>(positions.data[i]), i}
                   : Padding();
  }));
  TENON_TRY(SortKeyedIndexes(items, capacity, call.stream));
  return items;
}

// A thread for each element of the updates. Of those for one element of the
// output, a single one writes it.
template <typename T>
__global__ void UpdateKernel(const KeyedIndex* sorted, int64_t count,
                             int64_t slice, const T* updates,
                             ScatterReduction reduction, T* output) {
  const int64_t item = ThreadInGrid() / slice;
  const int64_t column = ThreadInGrid() % slice;
  if (item >= count || sorted[item].key == Padding().key) return;
  const uint64_t position = sorted[item].key;
  T& target = output[position * slice + column];
  if (reduction == ScatterReduction::kNone) {
    if (item + 1 == count || sorted[item + 1].key != position)
      target = updates[sorted[item].index * slice + column];
  } else if (item == 0 || sorted[item - 1].key != position) {
    int64_t end = item + 1;
    while (end < count && sorted[end].key == position) ++end;
    const Group<T> group = {sorted + item, end - item, updates + column, slice};
    target = Reduce(target, group, reduction);
  }
}

}  // namespace

template <typename T>
Status Scatter(const KernelCall& call, Positions positions,
               ScatterReduction reduction) {
  const Tensor& updates = call.inputs[2]->tensor();
  Tensor& output = call.outputs[0]->tensor();
  TENON_TRY(Convert(call.inputs[0]->tensor(), output, call.stream));
  if (updates.size() == 0) return Ok();
  TENON_ASSIGN(const KeyedIndex* sorted, SortUpdates(call, positions));
  return Launch(call.stream, UpdateKernel<T>, CeilDiv(updates.size(), kBlock),
                sorted, positions.count, updates.size() / positions.count,
                updates.data<T>(), reduction, output.mutable_data<T>());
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
