#include "ops/text/string_normalizer_op.h"

namespace tenon::ops {

Status InferStringNormalizer(const Infer<StringNormalizerOp>& node) {
  Dims shape = node.in.x.dims();
  if (shape.size() == 2) {
    if (Conflict(shape[0], 1)) {
      return Invalid("`X` must have one row, but has shape ", shape);
    }
    shape[0] = 1;
  }
  shape.back() =
      node.op.stopwords.empty() ? Max(shape.back(), 1) : Dim::Unknown();
  node.out.y.shape = shape;
  return Ok();
}

}  // namespace tenon::ops
