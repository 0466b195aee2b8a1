#include "ops/core/kernel.h"
#include "ops/fused/epilogue_of.h"
#include "ops/fused/linear_op.h"
#include "ops/linalg/cpu_product.h"

namespace tenon::ops {

template <typename T>
class LinearCpu {
 public:
  using Plan = cpu::GemmPlan<T>;

  Status Create(const Setup<LinearOp>& setup) {
    return weights_.PackIfConstant(setup, setup.in.w, setup.op.transposed);
  }

  Result<Plan> Reshape(const Call<LinearOp>& call) const {
    return weights_.Plan(MatrixProduct(AsRows(call.in.x.shape()), false,
                                       call.in.w.shape(), call.op.transposed),
                         call.pool);
  }

  Status Run(const Call<LinearOp>& call, const Plan& plan) const {
    plan.Run({.a = call.in.x.data<T>(),
              .b = weights_.data(call.in.w),
              .c = call.out.y.mutable_data<T>(),
              .epilogue = EpilogueOf<T>(call)},
             call.scratch, call.pool);
    return Ok();
  }

 private:
  RightOperand<T> weights_;
};

}  // namespace tenon::ops
