#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/tensor/range_op.h"

namespace tenon::ops {

template <typename T>
struct RangeCpu {
  // A float is rounded once, so no error builds up along the range. An
  // integer's product may wrap, and the sum then wraps back.
  using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;

  Status Run(const Call<RangeOp>& call) const {
    const auto start = static_cast<Wide>(*call.in.start.data<T>());
    const auto delta = static_cast<Wide>(*call.in.delta.data<T>());
    T* output = call.out.output.mutable_data<T>();
    call.pool.ForEachRange(
        call.out.output.size(), GrainFor(1), [=](int64_t begin, int64_t end) {
          // No store can alias these copies, as it could the captures.
          const Wide step = delta, first = start;
          Wide sum = first + begin * step;
          T* const y = output;
          for (int64_t i = begin; i < end; ++i, sum += step) {
            y[i] =
                static_cast<T>(std::is_integral_v<T> ? sum : first + i * step);
          }
        });
    return Ok();
  }
};

}  // namespace tenon::ops
