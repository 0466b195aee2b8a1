#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/element_size.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/index/gather_elements_op.h"
#include "ops/index/positions.h"

namespace tenon::ops {
namespace {

// Distances in the data, in elements.
struct ElementWalk {
  int64_t extent;  // Of the axis that the indices choose along.
  int64_t stride;  // Along that axis.
  int64_t step;    // From one index of a run to the next.
};

// Returns false at an index that is out of range.
template <int64_t kSize, typename Index>
bool GatherRun(const ElementWalk walk, const std::byte* data,
               const Index* indices, int64_t count, std::byte* output) {
  const auto gather = [=](auto offset_of) {
    for (int64_t i = 0; i < count; ++i) {
      int64_t position = indices[i];
      if (static_cast<uint64_t>(position) >= static_cast<uint64_t>(walk.extent))
          [[unlikely]] {
        if (position >= 0 || position < -walk.extent) return false;
        position += walk.extent;
      }
      std::memcpy(output + i * kSize, data + offset_of(i, position) * kSize,
                  kSize);
    }
    return true;
  };
  // A shorter loop has more loads in flight, and most gather along the last
  // axis.
  if (walk.stride == 1 && walk.step == 0)
    return gather([](int64_t /*i*/, int64_t position) { return position; });
  return gather([=](int64_t i, int64_t position) {
    return position * walk.stride + i * walk.step;
  });
}

}  // namespace

struct GatherElementsCpu {
  Status Run(const Call<GatherElementsOp>& call) const {
    const Tensor &data = call.in.data, &indices = call.in.indices;
    const size_t axis = call.op.axis.In(data.rank());
    const cpu::LoopNest nest = OtherAxes(indices.shape(), data.shape(), axis);
    const AxisSplit split = SplitAt(data.shape(), axis);
    const ElementWalk walk = {split.extent, split.inner,
                              nest.loop(0).strides[0]};
    std::atomic<bool> failed = false;
    const auto gather = [&](int64_t first, int64_t count, cpu::Offsets at) {
      cpu::WithElementSize(SizeOf(data.type()), [&](auto size) {
        const auto run = [&](const auto* all) {
          return GatherRun<decltype(size)::value>(
              walk, data.raw() + at[0] * size, all + first, count,
              call.out.output.mutable_raw() + first * size);
        };
        if (!(indices.type() == ElementType::kInt32
                  ? run(indices.data<int32_t>())
                  : run(indices.data<int64_t>())))
          failed = true;
      });
    };
    call.pool.ForEachRange(nest.steps(), cpu::kCheapGrain,
                           [&](int64_t begin, int64_t end) {
                             nest.ForEachRun(begin, end, gather);
                           });
    return failed ? FirstBadIndex(indices, data.shape(), axis) : Ok();
  }
};

}  // namespace tenon::ops
