#include "ops/text/string_split_op.h"

namespace tenon::ops {

Status InferStringSplit(const Infer<StringSplitOp>& node) {
  node.out.y.shape.emplace(node.in.x.dims()).push_back(Dim::Unknown());
  node.out.z.shape = node.in.x.shape;
  return Ok();
}

}  // namespace tenon::ops
