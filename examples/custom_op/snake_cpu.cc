#include <cmath>

#include "examples/custom_op/snake_op.h"
#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct SnakeCpu {
  Status Run(const Call<SnakeOp>& call) const {
    const T alpha = call.op.alpha;
    if (alpha == 0) return Invalid("alpha must not be zero");
    return RunUnary<T>(call, [alpha](T x) {
      const T wave = std::sin(alpha * x);
      return x + wave * wave / alpha;
    });
  }
};

}  // namespace tenon::ops
