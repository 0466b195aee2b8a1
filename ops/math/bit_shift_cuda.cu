#include <limits>

#include "ops/cuda/map.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct BitShiftCuda {
  Status Run(const Call<BitShiftOp>& call) const {
    const bool left = call.op.direction == BitShiftOp::Direction::kLeft;
    return cuda::RunBinary<T>(call, [=] __device__(T x, T places) -> T {
      if (places >= std::numeric_limits<T>::digits) return 0;
      return left ? Modular(x) << places : Modular(x) >> places;
    });
  }
};

}  // namespace tenon::ops
