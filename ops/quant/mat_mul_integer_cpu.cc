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
    return product_.Reshape(OperandsOf(call), call);
  }

  Status Run(const Call<MatMulIntegerOp>& call, const Plan& plan) const {
    product_.Run(OperandsOf(call), plan, call);
    return Ok();
  }

 private:
  static QuantizedOperands OperandsOf(const Call<MatMulIntegerOp>& call) {
    return {.left = {.values = call.in.a, .zero_point = call.in.a_zero_point},
            .right = {.values = call.in.b, .zero_point = call.in.b_zero_point},
            .y = call.out.y};
  }

  IntegerMatMul product_;
};

}  // namespace tenon::ops
