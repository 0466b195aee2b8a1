#include "ops/ml/linear_regressor_op.h"
#include "ops/ml/samples.h"

namespace tenon::ops {

Status InferLinearRegressor(const Infer<LinearRegressorOp>& node) {
  const LinearRegressorOp& op = node.op;
  if (!op.intercepts.empty()) {
    TENON_TRY(CheckLength("intercepts", op.intercepts.size(), op.targets));
  }
  node.out.y.shape = Dims{SampleCount(node.in.x), op.targets};
  return CheckFeatureMatrix("coefficients", op.coefficients.size(), op.targets,
                            node.in.x);
}

}  // namespace tenon::ops
