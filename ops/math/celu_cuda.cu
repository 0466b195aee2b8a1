#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/celu_op.h"

namespace tenon::ops {

template <typename T>
struct CeluCuda {
  Status Run(const Call<CeluOp>& call) const {
    const float alpha = call.op.alpha;
    return cuda::RunUnary<T>(call, [=] __device__(auto x) {
      return x < 0 ? alpha * std::expm1(x / alpha) : x;
    });
  }
};

}  // namespace tenon::ops
