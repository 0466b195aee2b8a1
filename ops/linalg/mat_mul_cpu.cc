#include "ops/core/kernel.h"
#include "ops/linalg/cpu_product.h"
#include "ops/linalg/mat_mul_op.h"

namespace tenon::ops {

template <typename T>
class MatMulCpu {
 public:
  using Plan = ProductPlan<T>;

  Status Create(const Setup<MatMulOp>& setup) {
    return b_.PackIfConstant(setup, setup.in.b, false);
  }

  Result<Plan> Reshape(const Call<MatMulOp>& call) const {
    Shape a = call.in.a.shape(), b = call.in.b.shape(), y = call.out.y.shape();
    if (b.size() == 1) b.push_back(1);
    // With one matrix on the right, the stack on the left is one tall matrix.
    if (b.size() == 2)
      return b_.Plan(MatrixProduct(AsRows(a), false, b, false), call.pool);
    if (a.size() == 1) {
      a.insert(0, 1);
      y.insert(y.size() - 1, 1);
    }
    return Plan(
        BatchedProduct(StridedShape(a), StridedShape(b), StridedShape(y)),
        call.pool);
  }

  Status Run(const Call<MatMulOp>& call, const Plan& plan) const {
    plan.gemm.Run({.a = call.in.a.data<T>(),
                   .b = b_.data(call.in.b),
                   .c = call.out.y.mutable_data<T>()},
                  call.scratch, call.pool);
    return Ok();
  }

 private:
  RightOperand<T> b_;
};

}  // namespace tenon::ops
