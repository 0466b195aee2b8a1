#include "ops/reduce/reduce_prod_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceProd(const Infer<ReduceProdOp>& node) {
  return InferReduction(node);
}

std::optional<Dims> ReduceProdElements(const Infer<ReduceProdOp>& node) {
  return ReducedElements(node.in.data, node.out.reduced,
                         DimOperation::kMultiply);
}

}  // namespace tenon::ops
