#include <cstring>
#include <type_traits>
#include <utility>

#include "ops/core/kernel.h"
#include "ops/cpu/copy/strided_copy.h"
#include "ops/index/one_hot_op.h"

namespace tenon::ops {

template <typename Index>
struct OneHotCpu {
  using Plan = cpu::StridedCopy;

  // Negative if the index names no class.
  static int64_t ClassOf(Index index, int64_t depth) {
    if constexpr (std::is_floating_point_v<Index>) {
      if (!(index > -0x1p63 && index < 0x1p63)) return -1;
    } else if (!std::in_range<int64_t>(index)) {
      return -1;
    }
    const auto whole = static_cast<int64_t>(index);
    return whole < 0 ? whole + depth : whole < depth ? whole : -1;
  }

  Result<Plan> Reshape(const Call<OneHotOp>& call) const {
    const Tensor& output = call.out.output;
    return Plan(Shape{output.size()}, Shape{0}, SizeOf(output.type()));
  }

  Status Run(const Call<OneHotOp>& call, const Plan& fill) const {
    Tensor& output = call.out.output;
    const size_t size = SizeOf(output.type());
    const std::byte* off = call.in.values.raw();
    const std::byte* on = off + size;
    fill.Run(off, output.mutable_raw(), call.pool);

    const auto [outer, depth, inner] =
        SplitAt(output.shape(), Axis(call.op.axis).In(output.rank()));
    const Index* next = call.in.indices.data<Index>();
    for (int64_t block = 0; block < outer; ++block) {
      for (int64_t i = 0; i < inner; ++i) {
        const int64_t hot = ClassOf(*next++, depth);
        if (hot < 0) continue;
        const int64_t position = (block * depth + hot) * inner + i;
        std::memcpy(output.mutable_raw() + position * size, on, size);
      }
    }
    return Ok();
  }
};

}  // namespace tenon::ops
