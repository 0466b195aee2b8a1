#include <algorithm>
#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/hardmax_op.h"

namespace tenon::ops {

template <typename T>
struct HardmaxCpu {
  // As in NumPy's argmax, a NaN counts as the largest.
  static int64_t FirstMaximum(const T* line, int64_t extent, int64_t stride) {
    int64_t best = 0;
    for (int64_t i = 1; i < extent && !std::isnan(line[best * stride]); ++i) {
      if (!(line[i * stride] <= line[best * stride])) best = i;
    }
    return best;
  }

  Status Run(const Call<HardmaxOp>& call) const {
    const Tensor& input = call.in.input;
    const auto [outer, extent, inner] =
        SplitAt(input.shape(), call.op.axis.In(input.rank()));
    const int64_t block = extent * inner;
    const auto mark_blocks = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const T* x = input.data<T>() + i * block;
        T* y = call.out.output.mutable_data<T>() + i * block;
        std::fill_n(y, block, T{0});
        for (int64_t line = 0; line < inner; ++line) {
          y[FirstMaximum(x + line, extent, inner) * inner + line] = 1;
        }
      }
    };
    call.pool.ForEachRange(outer, GrainFor(block), mark_blocks);
    return Ok();
  }
};

}  // namespace tenon::ops
