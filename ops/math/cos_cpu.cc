#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/cos_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct CosCpu {
  Status Run(const Call<CosOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::cos(x); }, cpu::Cos);
  }
};

void ActivateCos(const CosOp& /*op*/, const FloatBlock& block) {
  cpu::Cos(block);
}

}  // namespace tenon::ops
