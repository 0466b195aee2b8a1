#include "ops/ml/classifier.h"
#include "ops/ml/linear_classifier_op.h"
#include "ops/ml/samples.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {

Status InferLinearClassifier(const Infer<LinearClassifierOp>& node) {
  const LinearClassifierOp& op = node.op;
  const Vocabulary labels{op.classlabels_ints, op.classlabels_strings};
  TENON_TRY(labels.Check("classlabels_*"));
  const int64_t sums =
      op.intercepts.empty() ? labels.size() : std::ssize(op.intercepts);
  if (sums != 1 || labels.size() != 2) {
    TENON_TRY(CheckLength("intercepts", sums, labels.size()));
  }
  InferLabelsAndScores(node, labels, labels.size());
  return CheckFeatureMatrix("coefficients", op.coefficients.size(), sums,
                            node.in.x);
}

}  // namespace tenon::ops
