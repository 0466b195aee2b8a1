#include "ops/ml/one_hot_encoder_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {

Status InferOneHotEncoder(const Infer<OneHotEncoderOp>& node) {
  const Vocabulary categories{node.op.cats_int64s, node.op.cats_strings};
  TENON_TRY(categories.CheckHolds("cats_*", node.in.x.type.element));
  node.out.y.shape.emplace(node.in.x.dims()).push_back(categories.size());
  return Ok();
}

}  // namespace tenon::ops
