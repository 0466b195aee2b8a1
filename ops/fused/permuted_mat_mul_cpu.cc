#include "ops/core/kernel.h"
#include "ops/core/permutation.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/fused/permuted_mat_mul_op.h"
#include "ops/shared/gemm_shape.h"

namespace tenon::ops {

template <typename T>
struct PermutedMatMulCpu {
  using Plan = cpu::GemmPlan<T>;

  Result<Plan> Reshape(const Call<PermutedMatMulOp>& call) const {
    const PermutedMatMulOp& op = call.op;
    // The product is the output with its permutation undone.
    const Shape inverse = Inverse(op.perm_y);
    return Plan(BatchedProduct(StridedShape(call.in.a.shape(), op.perm_a),
                               StridedShape(call.in.b.shape(), op.perm_b),
                               StridedShape(call.out.y.shape(), inverse)),
                call.pool.threads());
  }

  Status Run(const Call<PermutedMatMulOp>& call, const Plan& plan) const {
    plan.Run({.a = call.in.a.data<T>(),
              .b = call.in.b.data<T>(),
              .c = call.out.y.mutable_data<T>(),
              .alpha = call.op.alpha},
             call.scratch, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
