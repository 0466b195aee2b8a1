#include <cstring>

#include "ops/core/kernel.h"
#include "ops/cpu/copy/strided_copy.h"
#include "ops/index/hot_class.h"
#include "ops/index/one_hot_op.h"

namespace tenon::ops {

template <typename Index>
struct OneHotCpu {
  using Plan = cpu::StridedCopy;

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
