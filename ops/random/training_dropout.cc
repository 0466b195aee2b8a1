#include "ops/core/one_element.h"
#include "ops/random/training_dropout_op.h"

namespace tenon::ops {

Status InferTrainingDropout(const Infer<TrainingDropoutOp>& node) {
  TENON_TRY(CheckOneElement("ratio", node.in.ratio));
  TENON_TRY(CheckOneElement("training_mode", &node.in.training_mode));
  return InferSameAs(node, node.in.data);
}

}  // namespace tenon::ops
