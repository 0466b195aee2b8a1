#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/floor_op.h"

namespace tenon::ops {

template <typename T>
struct FloorCpu {
  Status Run(const Call<FloorOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::floor(x); }, cpu::Floor);
  }
};

void ActivateFloor(const FloorOp& /*op*/, const FloatBlock& block) {
  cpu::Floor(block);
}

}  // namespace tenon::ops
