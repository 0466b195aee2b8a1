#include "ops/core/kernel.h"
#include "ops/quant/cpu_mat_mul.h"
#include "ops/quant/integer_linear_op.h"

namespace tenon::ops {

class IntegerLinearCpu {
 public:
  using Plan = IntegerMatMul::Plan;

  Status Create(const Setup<IntegerLinearOp>& setup) {
    return product_.Create(setup, setup.in.w);
  }

  Result<Plan> Reshape(const Call<IntegerLinearOp>& call) const {
    return product_.Reshape(ScaledLayerOperands(call), call);
  }

  Status Run(const Call<IntegerLinearOp>& call, const Plan& plan) const {
    product_.Run(ScaledLayerOperands(call), plan, call);
    return Ok();
  }

 private:
  IntegerMatMul product_;
};

}  // namespace tenon::ops
