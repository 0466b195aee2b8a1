#include "ops/ml/samples.h"
#include "ops/ml/svm_regressor_op.h"

namespace tenon::ops {

Status InferSVMRegressor(const Infer<SVMRegressorOp>& node) {
  const SVMRegressorOp& op = node.op;
  const Fact& x = node.in.x;
  node.out.y.shape = Dims{SampleCount(x), 1};
  if (op.rho.empty()) return Invalid("`rho` is missing");
  if (op.n_supports == 0) {
    return CheckFeatureMatrix("coefficients", op.coefficients.size(), 1, x);
  }
  TENON_TRY(CheckLength("coefficients", op.coefficients.size(), op.n_supports));
  return CheckFeatureMatrix("support_vectors", op.support_vectors.size(),
                            op.n_supports, x);
}

}  // namespace tenon::ops
