#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/atan_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct AtanCpu {
  Status Run(const Call<AtanOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::atan(x); }, cpu::Atan);
  }
};

void ActivateAtan(const AtanOp& /*op*/, const FloatBlock& block) {
  cpu::Atan(block);
}

}  // namespace tenon::ops
