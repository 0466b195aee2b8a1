#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/ml/binarizer_op.h"

namespace tenon::ops {

template <typename T>
struct BinarizerCpu {
  // Holds both a T and the threshold exactly.
  using Exact = std::conditional_t<std::is_integral_v<T>, long double, T>;

  Status Run(const Call<BinarizerOp>& call) const {
    const Exact threshold = call.op.threshold;
    cpu::Map(call.in.x.data<T>(), call.out.y.mutable_data<T>(),
             call.in.x.size(), call.pool,
             [=](T x) -> T { return static_cast<Exact>(x) > threshold; });
    return Ok();
  }
};

}  // namespace tenon::ops
