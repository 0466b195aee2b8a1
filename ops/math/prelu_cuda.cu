#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/prelu_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct PReluCuda {
  Status Run(const Call<PReluOp>& call) const {
    return cuda::RunBinary<T>(call, [] __device__(auto a, auto b) {
      return a < 0 ? WrappingMultiply(a, b) : a;
    });
  }
};

}  // namespace tenon::ops
