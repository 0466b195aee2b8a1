#include "ops/core/kernel.h"
#include "ops/fused/cpu_dense.h"
#include "ops/fused/joined_linear_op.h"

namespace tenon::ops {

class JoinedLinearCpu {
 public:
  using Plan = DensePlan;

  Status Create(const Setup<JoinedLinearOp>& setup) {
    return weights_.Pack(setup, setup.in.w);
  }

  Result<Plan> Reshape(const Call<JoinedLinearOp>& call) const {
    return weights_.Plan(call.pool);
  }

  Status Run(const Call<JoinedLinearOp>& call, const Plan& /*plan*/) const {
    SmallVector<cpu::Rows> pieces;
    for (const Tensor& piece : call.in.x) pieces.push_back(RowsOf(piece));
    cpu::MultiplyJoined(
        pieces, weights_.Layer(call.out.y, &call.in.b, ActivationOf(call.op)),
        call.scratch, call.pool);
    return Ok();
  }

 private:
  DenseWeights weights_;
};

}  // namespace tenon::ops
