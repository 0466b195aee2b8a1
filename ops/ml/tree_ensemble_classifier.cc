#include "ops/ml/classifier.h"
#include "ops/ml/tree_ensemble_classifier_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {

Status InferTreeEnsembleClassifier(
    const Infer<TreeEnsembleClassifierOp>& node) {
  const Vocabulary labels{node.op.classlabels_int64s,
                          node.op.classlabels_strings};
  TENON_TRY(labels.Check("classlabels_*"));
  InferLabelsAndScores(node, labels, labels.size());
  return Ok();
}

}  // namespace tenon::ops
