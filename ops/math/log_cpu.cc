#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/log_op.h"

namespace tenon::ops {

template <typename T>
struct LogCpu {
  Status Run(const Call<LogOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::log(x); }, cpu::Log);
  }
};

void ActivateLog(const LogOp& /*op*/, const FloatBlock& block) {
  cpu::Log(block);
}

}  // namespace tenon::ops
