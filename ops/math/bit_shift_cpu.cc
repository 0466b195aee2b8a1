#include <limits>

#include "ops/core/kernel.h"
#include "ops/math/bit_shift_op.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct BitShiftCpu : BinaryKernel {
  static constexpr T kWidth = std::numeric_limits<T>::digits;

  Status Run(const Call<BitShiftOp>& call, const Plan& plan) const {
    if (call.op.direction == BitShiftOp::Direction::kLeft) {
      return RunBinary<T>(call, plan, [](T x, T places) -> T {
        return places < kWidth ? Modular(x) << places : 0;
      });
    }
    return RunBinary<T>(call, plan, [](T x, T places) -> T {
      return places < kWidth ? x >> places : 0;
    });
  }
};

}  // namespace tenon::ops
