#include "ops/core/kernel.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/linalg/cpu_product.h"
#include "ops/linalg/mat_mul_op.h"

namespace tenon::ops {

template <typename T>
class MatMulCpu {
 public:
  using Plan = cpu::GemmPlan<T>;

  Status Create(const Setup<MatMulOp>& setup) {
    return b_.PackIfConstant(setup, setup.in.b, false);
  }

  Result<Plan> Reshape(const Call<MatMulOp>& call) const {
    return b_.Plan(
        MatMulProduct(call.in.a.shape(), call.in.b.shape(), call.out.y.shape()),
        call.pool);
  }

  Status Run(const Call<MatMulOp>& call, const Plan& plan) const {
    plan.Run({.a = call.in.a.data<T>(),
              .b = b_.data(call.in.b),
              .c = call.out.y.mutable_data<T>()},
             call.scratch, call.pool);
    return Ok();
  }

 private:
  RightOperand<T> b_;
};

}  // namespace tenon::ops
