#include "ops/core/kernel.h"
#include "ops/ml/linear_map.h"
#include "ops/ml/linear_regressor_op.h"
#include "ops/ml/scores.h"

namespace tenon::ops {

class LinearRegressorCpu {
 public:
  using Plan = ScratchPlan;

  Status Create(const Setup<LinearRegressorOp>& setup) {
    return map_.Pack(setup.op.coefficients, setup.op.targets);
  }

  Result<Plan> Reshape(const Call<LinearRegressorOp>& call) const {
    return Plan{map_.SampleBytes(call.in.x, call.out.y.shape()[0])};
  }

  Status Run(const Call<LinearRegressorOp>& call, const Plan& /*plan*/) const {
    Tensor& y = call.out.y;
    const int64_t rows = y.shape()[0];
    map_.Apply(map_.Samples(call.in.x, 0, rows, call.scratch), rows,
               call.op.intercepts, y.mutable_data<float>(), call.pool);
    Transform(PostTransformOf(call.op), y, call.pool);
    return Ok();
  }

 private:
  LinearMap<float> map_;
};

}  // namespace tenon::ops
