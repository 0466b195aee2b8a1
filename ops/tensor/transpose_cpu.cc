#include "ops/core/kernel.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/tensor/permutation.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::ops {

struct TransposeCpu {
  using Plan = cpu::Transposition;

  Result<Plan> Reshape(const Call<TransposeOp>& call) const {
    const Tensor& data = call.in.data;
    return Plan(data.shape(), TransposePermutation(call.op.perm, data.rank()),
                SizeOf(data.type()));
  }

  Status Run(const Call<TransposeOp>& call, const Plan& plan) const {
    plan.Run(call.in.data.raw(), call.out.transposed.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
