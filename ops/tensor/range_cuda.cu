#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/tensor/range_op.h"

namespace tenon::ops {

template <typename T>
struct RangeCuda {
  // A float is rounded once, so no error builds up along the range. An
  // integer's product may wrap, and the sum then wraps back.
  using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;

  Status Run(const Call<RangeOp>& call) const {
    const Wide start = *call.in.start.data<T>(),
               delta = *call.in.delta.data<T>();
    T* const output = call.out.output.mutable_data<T>();
    return cuda::ForEach(call.stream, call.out.output.size(),
                         [=] __device__(int64_t i) {
                           output[i] = static_cast<T>(start + i * delta);
                         });
  }
};

}  // namespace tenon::ops
