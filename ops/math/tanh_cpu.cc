#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/tanh_op.h"

namespace tenon::ops {

template <typename T>
struct TanhCpu {
  Status Run(const Call<TanhOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::tanh(x); }, cpu::Tanh);
  }
};

void ActivateTanh(const TanhOp& /*op*/, const FloatBlock& block) {
  cpu::Tanh(block);
}

}  // namespace tenon::ops
