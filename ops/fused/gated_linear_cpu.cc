#include <concepts>

#include "ops/core/kernel.h"
#include "ops/fused/cpu_dense.h"
#include "ops/fused/gated_linear_op.h"

namespace tenon::ops {

template <std::same_as<float> T>
class GatedLinearCpu {
 public:
  using Plan = DensePlan;

  Status Create(const Setup<GatedLinearOp>& setup) {
    TENON_TRY(gate_.Pack(setup, setup.in.w1));
    return other_.Pack(setup, setup.in.w2);
  }

  Result<Plan> Reshape(const Call<GatedLinearOp>& call) const {
    return gate_.Plan(call.pool);
  }

  Status Run(const Call<GatedLinearOp>& call, const Plan& /*plan*/) const {
    cpu::MultiplyGated(
        RowsOf(call.in.x),
        gate_.Layer(call.out.y, call.in.b1, ActivationOf(call.op)),
        other_.Layer(call.out.y, call.in.b2, {}), call.scratch, call.pool);
    return Ok();
  }

 private:
  DenseWeights gate_;
  DenseWeights other_;
};

}  // namespace tenon::ops
