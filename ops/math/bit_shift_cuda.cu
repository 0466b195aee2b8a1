#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/bit_shift_op.h"
#include "ops/math/shifted.h"

namespace tenon::ops {

template <typename T>
struct BitShiftCuda {
  Status Run(const Call<BitShiftOp>& call) const {
    const bool left = call.op.direction == BitShiftOp::Direction::kLeft;
    return cuda::RunBinary<T>(call, [=] __device__(T x, T places) -> T {
      return left ? ShiftedLeft(x, places) : ShiftedRight(x, places);
    });
  }
};

}  // namespace tenon::ops
