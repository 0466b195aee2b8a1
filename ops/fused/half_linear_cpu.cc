#include "ops/core/kernel.h"
#include "ops/cpu/gemm/half_matrix.h"
#include "ops/fused/epilogue_of.h"
#include "ops/fused/half_linear_op.h"

namespace tenon::ops {

class HalfLinearCpu {
 public:
  using Plan = ScratchPlan;

  Status Create(const Setup<HalfLinearOp>& setup) {
    if (!setup.in.w.constant) return Unsupported("W must be a constant");
    TENON_ASSIGN(weights_,
                 cpu::HalfMatrix::Pack(*setup.in.w.constant,
                                       setup.op.transposed, setup.pool));
    setup.MarkPacked(setup.in.w);
    return Ok();
  }

  Result<Plan> Reshape(const Call<HalfLinearOp>& call) const {
    return Plan{weights_.ScratchBytes(call.pool.threads())};
  }

  Status Run(const Call<HalfLinearOp>& call, const Plan& /*plan*/) const {
    Tensor& y = call.out.y;
    weights_.Multiply(call.in.x.data<float>(), y.size() / y.shape().back(),
                      y.mutable_data<float>(), EpilogueOf<float>(call),
                      call.scratch, call.pool);
    return Ok();
  }

 private:
  cpu::HalfMatrix weights_;
};

}  // namespace tenon::ops
