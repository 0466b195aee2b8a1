#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/reduce/search.h"
#include "ops/math/hardmax_op.h"

namespace tenon::ops {

template <typename T>
struct HardmaxCpu {
  struct Plan {
    cpu::Reduction lines;
    AxisSplit split;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<HardmaxOp>& call) const {
    const Shape& shape = call.in.input.shape();
    const size_t axis = call.op.axis.In(shape.size());
    const cpu::Reduction lines(shape, Shape(1, axis));
    return Plan{lines, SplitAt(shape, axis),
                ArrayBytes<int64_t>(lines.outputs())};
  }

  Status Run(const Call<HardmaxOp>& call, const Plan& plan) const {
    auto* const winners = reinterpret_cast<int64_t*>(call.scratch);
    cpu::Search(plan.lines, SeekMaximum{.last_wins = false},
                call.in.input.data<T>(), winners, call.pool);
    const auto [outer, extent, inner] = plan.split;
    const int64_t block = extent * inner;
    call.pool.ForEachRange(
        outer, GrainFor(block), [&](int64_t begin, int64_t end) {
          for (int64_t i = begin; i < end; ++i) {
            T* y = call.out.output.mutable_data<T>() + i * block;
            std::fill_n(y, block, T{0});
            for (int64_t line = 0; line < inner; ++line)
              y[winners[i * inner + line] * inner + line] = 1;
          }
        });
    return Ok();
  }
};

}  // namespace tenon::ops
