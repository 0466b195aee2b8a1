#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/sign_op.h"

namespace tenon::ops {

template <typename T>
struct SignCuda {
  Status Run(const Call<SignOp>& call) const {
    return cuda::RunUnary<T>(call, [] __device__(auto x) {
      return x > 0 ? 1 : x < 0 ? static_cast<decltype(x)>(-1) : x;
    });
  }
};

}  // namespace tenon::ops
