#include "ops/math/cum_prod_op.h"
#include "ops/math/cumulative_relation.h"

namespace tenon::ops {

Status InferCumProd(const Infer<CumProdOp>& node) {
  return InferCumulative(node, node.in.x, node.in.axis);
}

}  // namespace tenon::ops
