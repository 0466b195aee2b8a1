#include <cmath>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/abs_op.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct AbsCpu {
  static T Magnitude(T x) {
    if constexpr (std::is_floating_point_v<T>) {
      return std::abs(x);
    } else {
      return x < 0 ? WrappingNegate(x) : x;
    }
  }

  Status Run(const Call<AbsOp>& call) const {
    return RunUnary<T>(call, [](T x) { return Magnitude(x); }, cpu::Abs);
  }
};

void ActivateAbs(const AbsOp& /*op*/, const FloatBlock& block) {
  cpu::Abs(block);
}

}  // namespace tenon::ops
