#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/shrink_op.h"

namespace tenon::ops {

template <typename T>
struct ShrinkCuda {
  Status Run(const Call<ShrinkOp>& call) const {
    const float bias = call.op.bias, lambd = call.op.lambd;
    return cuda::RunUnary<T>(call, [=] __device__(auto x) {
      return x < -lambd ? x + bias : x > lambd ? x - bias : 0;
    });
  }
};

}  // namespace tenon::ops
