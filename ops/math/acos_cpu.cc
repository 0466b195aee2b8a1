#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/acos_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct AcosCpu {
  Status Run(const Call<AcosOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::acos(x); }, cpu::Acos);
  }
};

void ActivateAcos(const AcosOp& /*op*/, const FloatBlock& block) {
  cpu::Acos(block);
}

}  // namespace tenon::ops
