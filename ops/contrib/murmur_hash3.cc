#include "ops/contrib/murmur_hash3_op.h"

namespace tenon::ops {

Status InferMurmurHash3(const Infer<MurmurHash3Op>& node) {
  node.out.y.type = {node.op.positive ? ElementType::kUint32
                                      : ElementType::kInt32};
  node.out.y.shape = node.in.x.shape;
  return Ok();
}

}  // namespace tenon::ops
