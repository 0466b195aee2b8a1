#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/asin_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct AsinCpu {
  Status Run(const Call<AsinOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::asin(x); }, cpu::Asin);
  }
};

void ActivateAsin(const AsinOp& /*op*/, const FloatBlock& block) {
  cpu::Asin(block);
}

}  // namespace tenon::ops
