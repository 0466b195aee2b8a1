#include <algorithm>

#include "ops/ml/classifier.h"
#include "ops/ml/samples.h"
#include "ops/ml/svm_classifier_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {
namespace {

Result<int64_t> CountVectors(const SVMClassifierOp& op) {
  int64_t count = 0;
  for (const int64_t more : op.vectors_per_class) {
    if (more > std::ssize(op.support_vectors) - count) {
      return Invalid("`vectors_per_class` exceeds `support_vectors`");
    }
    count += more;
  }
  return count;
}

}  // namespace

Status InferSVMClassifier(const Infer<SVMClassifierOp>& node) {
  const SVMClassifierOp& op = node.op;
  const Vocabulary labels{op.classlabels_ints, op.classlabels_strings};
  TENON_TRY(labels.Check("classlabels_*"));
  const int64_t classes = labels.size();
  TENON_ASSIGN(const int64_t vectors, CountVectors(op));
  if (vectors == 0) {
    if (op.rho.empty()) return Invalid("`rho` is missing");
    InferLabelsAndScores(node, labels, classes);
    return CheckFeatureMatrix("coefficients", op.coefficients.size(), classes,
                              node.in.x);
  }

  if (classes < 2) return Invalid("there must be at least two classes");
  const int64_t pairs = classes * (classes - 1) / 2;
  const bool calibrated = !op.prob_a.empty() || !op.prob_b.empty();
  TENON_TRY(
      CheckLength("vectors_per_class", op.vectors_per_class.size(), classes));
  TENON_TRY(CheckLength("coefficients", op.coefficients.size(),
                        (classes - 1) * vectors));
  TENON_TRY(CheckLength("rho", op.rho.size(), pairs));
  TENON_TRY(CheckLength("prob_a", op.prob_a.size(), calibrated ? pairs : 0));
  TENON_TRY(CheckLength("prob_b", op.prob_b.size(), calibrated ? pairs : 0));
  InferLabelsAndScores(node, labels,
                       calibrated ? classes : std::max<int64_t>(pairs, 2));
  return CheckFeatureMatrix("support_vectors", op.support_vectors.size(),
                            vectors, node.in.x);
}

}  // namespace tenon::ops
