#include <algorithm>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/hard_swish_op.h"

namespace tenon::ops {

template <typename T>
struct HardSwishCpu {
  Status Run(const Call<HardSwishOp>& call) const {
    return RunUnary<T>(
        call, [](T x) { return x * (std::clamp<T>(x + 3, 0, 6) / 6); },
        cpu::HardSwish);
  }
};

}  // namespace tenon::ops
