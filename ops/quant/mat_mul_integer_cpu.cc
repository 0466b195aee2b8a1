#include "ops/core/kernel.h"
#include "ops/quant/cpu_mat_mul.h"
#include "ops/quant/mat_mul_integer_op.h"

namespace tenon::ops {

class MatMulIntegerCpu {
 public:
  using Plan = IntegerMatMul::Plan;

  Status Create(const Setup<MatMulIntegerOp>& setup) {
    return product_.Create(setup, setup.in.b);
  }

  Result<Plan> Reshape(const Call<MatMulIntegerOp>& call) const {
    return product_.Reshape(MatMulIntegerOperands(call), call);
  }

  Status Run(const Call<MatMulIntegerOp>& call, const Plan& plan) const {
    product_.Run(MatMulIntegerOperands(call), plan, call);
    return Ok();
  }

 private:
  IntegerMatMul product_;
};

}  // namespace tenon::ops
