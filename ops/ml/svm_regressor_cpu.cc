#include <numeric>
#include <span>

#include "ops/core/kernel.h"
#include "ops/ml/scores.h"
#include "ops/ml/support_vectors.h"
#include "ops/ml/svm_regressor_op.h"

namespace tenon::ops {

class SVMRegressorCpu {
 public:
  using Plan = SupportVectors::Plan;

  Status Create(const Setup<SVMRegressorOp>& setup) {
    return vectors_.Create(setup.op, setup.op.n_supports, /*linear_rows=*/1);
  }

  Result<Plan> Reshape(const Call<SVMRegressorOp>& call) const {
    return vectors_.PlanFor(call.in.x, /*workspace=*/0, call.pool.threads());
  }

  Status Run(const Call<SVMRegressorOp>& call, const Plan& plan) const {
    const SVMRegressorOp& op = call.op;
    float* y = call.out.y.mutable_data<float>();
    vectors_.ForEachSample(
        call, plan,
        [&](int64_t row, std::span<const double> kernels, double* /*unused*/) {
          double sum = op.n_supports == 0
                           ? kernels[0]
                           : std::inner_product(kernels.begin(), kernels.end(),
                                                op.coefficients.begin(), 0.0);
          sum += op.rho[0];
          if (op.one_class) sum = sum > 0 ? 1 : -1;
          y[row] = sum;
        });
    Transform(PostTransformOf(op), call.out.y, call.pool);
    return Ok();
  }

 private:
  SupportVectors vectors_;
};

}  // namespace tenon::ops
