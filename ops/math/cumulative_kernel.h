// The CPU kernel that the running totals along an axis share.

#ifndef TENON_OPS_MATH_CUMULATIVE_KERNEL_H_
#define TENON_OPS_MATH_CUMULATIVE_KERNEL_H_

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/wide_loop.h"
#include "ops/math/cumulative_relation.h"

namespace tenon::ops {

// Neighbouring lines along the axis, which advance together a row at a time.
template <typename T>
struct Strip {
  static constexpr int64_t kMaxWidth = 1024;

  // A float32 total would stop growing at 2^24 times the size of its terms.
  using Total = std::conditional_t<std::is_floating_point_v<T>, double, T>;

  template <typename Combine>
  [[gnu::always_inline]] void Accumulate(Combine combine) const {
    if (width == 1) {
      Total total = y[0] = x[0];
      for (int64_t i = step; i != rows * step; i += step) {
        y[i] = total = combine(total, Total{x[i]});
      }
      return;
    }
    Total totals[kMaxWidth];
    for (int64_t line = 0; line < width; ++line)
      totals[line] = y[line] = x[line];
    for (int64_t i = step; i != rows * step; i += step) {
      for (int64_t line = 0; line < width; ++line) {
        y[i + line] = totals[line] = combine(totals[line], Total{x[i + line]});
      }
    }
  }

  const T* x;
  T* y;
  int64_t rows;
  int64_t step;  // From one row to the next, negative in reverse.
  int64_t width;
};

struct Accumulation {
  AxisSplit split;
  bool exclusive = false;
  bool reverse = false;
};

template <typename T, typename O, typename Combine>
Status RunCumulative(const Call<O>& call, const Accumulation& how, T identity,
                     Combine combine) {
  const Tensor& input = call.in.x;
  const auto [outer, extent, inner] = how.split;
  const int64_t first = how.reverse ? (extent - 1) * inner : 0;
  const int64_t step = how.reverse ? -inner : inner;
  const T* x = input.data<T>() + first;
  T* y = call.out.y.template mutable_data<T>() + first;

  const int64_t width = std::min(Strip<T>::kMaxWidth, inner);
  const int64_t strips = CeilDiv(inner, width);
  const auto accumulate = [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t line = i % strips * width;
      const int64_t offset = i / strips * extent * inner + line;
      Strip<T> strip = {x + offset, y + offset, extent, step,
                        std::min(width, inner - line)};
      // The inclusive results, one row later. Undoing each element instead
      // would fail on a huge one.
      if (how.exclusive) {
        std::fill_n(strip.y, strip.width, identity);
        if (--strip.rows == 0) continue;
        strip.y += step;
      }
      cpu::RunWide([&] { strip.Accumulate(combine); });
    }
  };
  call.pool.ForEachRange(outer * strips, GrainFor(extent * width), accumulate);
  return Ok();
}

// For an operator whose axis is an input, and which has both attributes.
template <typename T, typename O, typename Combine>
Status RunCumulative(const Call<O>& call, T identity, Combine combine) {
  TENON_ASSIGN(const AxisSplit split,
               SplitAtGivenAxis(call.in.x, call.in.axis));
  return RunCumulative<T>(call, {split, call.op.exclusive, call.op.reverse},
                          identity, combine);
}

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_CUMULATIVE_KERNEL_H_
