#include "ops/core/kernel.h"
#include "ops/fused/cpu_dense.h"
#include "ops/fused/scaled_linear_op.h"

namespace tenon::ops {

class ScaledLinearCpu {
 public:
  using Plan = DensePlan;

  Status Create(const Setup<ScaledLinearOp>& setup) {
    return weights_.Pack(setup, setup.in.w);
  }

  Result<Plan> Reshape(const Call<ScaledLinearOp>& call) const {
    return weights_.Plan(call.pool);
  }

  Status Run(const Call<ScaledLinearOp>& call, const Plan& /*plan*/) const {
    cpu::MultiplyScaled(RowsOf(call.in.x), RowsOf(call.in.s),
                        weights_.Layer(call.out.y, call.in.b,
                                       ActivationOf(call.op), call.in.residual),
                        call.scratch, call.pool);
    return Ok();
  }

 private:
  DenseWeights weights_;
};

}  // namespace tenon::ops
