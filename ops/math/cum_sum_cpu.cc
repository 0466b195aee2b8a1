#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/wrapping.h"
#include "ops/math/cum_sum_op.h"

namespace tenon::ops {

template <typename T>
struct CumSumCpu {
  // Neighbouring lines that are summed together, a row at a time.
  static constexpr int64_t kStripWidth = 256;

  // Sums `width` lines of `extent` elements that lie `step` apart.
  static void SumStrip(const T* x, T* y, int64_t extent, int64_t step,
                       int64_t width, bool exclusive) {
    if (exclusive) {
      std::fill_n(y, width, T{0});
      if (--extent == 0) return;
      y += step;
    }
    if (width == 1) return SumLine(x, y, extent, step);
    std::copy_n(x, width, y);
    for (int64_t i = step; i != extent * step; i += step) {
      for (int64_t line = 0; line < width; ++line) {
        y[i + line] = cpu::WrappingAdd(y[i - step + line], x[i + line]);
      }
    }
  }

  // Keeps the sum in a register.
  static void SumLine(const T* x, T* y, int64_t extent, int64_t step) {
    T sum = y[0] = x[0];
    for (int64_t i = step; i != extent * step; i += step) {
      y[i] = sum = cpu::WrappingAdd(sum, x[i]);
    }
  }

  Status Run(const Call<CumSumOp>& call) const {
    const Tensor& given = call.in.axis;
    TENON_ASSIGN(const size_t axis,
                 ResolveAxis(given.type() == ElementType::kInt32
                                 ? *given.data<int32_t>()
                                 : *given.data<int64_t>(),
                             call.in.x.rank()));
    const auto [outer, extent, inner] = SplitAt(call.in.x.shape(), axis);
    const int64_t first = call.op.reverse ? (extent - 1) * inner : 0;
    const int64_t step = call.op.reverse ? -inner : inner;
    const T* x = call.in.x.data<T>() + first;
    T* y = call.out.y.mutable_data<T>() + first;

    const int64_t strips = CeilDiv(inner, kStripWidth);
    const auto sum_strips = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const int64_t line = i % strips * kStripWidth;
        const int64_t offset = i / strips * extent * inner + line;
        SumStrip(x + offset, y + offset, extent, step,
                 std::min(kStripWidth, inner - line), call.op.exclusive);
      }
    };
    call.pool.ForEachRange(outer * strips,
                           GrainFor(extent * std::min(kStripWidth, inner)),
                           sum_strips);
    return Ok();
  }
};

}  // namespace tenon::ops
