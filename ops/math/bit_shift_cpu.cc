#include "ops/core/kernel.h"
#include "ops/math/bit_shift_op.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/shifted.h"

namespace tenon::ops {

template <typename T>
struct BitShiftCpu : BinaryKernel {
  Status Run(const Call<BitShiftOp>& call, const Plan& plan) const {
    if (call.op.direction == BitShiftOp::Direction::kLeft) {
      return RunBinary<T>(call, plan,
                          [](T x, T places) { return ShiftedLeft(x, places); });
    }
    return RunBinary<T>(call, plan,
                        [](T x, T places) { return ShiftedRight(x, places); });
  }
};

}  // namespace tenon::ops
