#include "ops/core/expected_shape.h"
#include "ops/quant/byte_lookup_op.h"

namespace tenon::ops {

Status InferByteLookup(const Infer<ByteLookupOp>& node) {
  node.out.y.shape = node.in.x.shape;
  return ExpectShape("table", &node.in.table, {256});
}

}  // namespace tenon::ops
