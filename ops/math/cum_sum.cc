#include "ops/math/cum_sum_op.h"

namespace tenon::ops {

Status InferCumSum(const Infer<CumSumOp>& node) {
  if (Conflict(Product(node.in.axis.dims()), 1)) {
    return Invalid("input axis must have one element, but its shape is ",
                   node.in.axis.dims());
  }
  if (const std::optional<Shape> axis = KnownIntegers(node.in.axis)) {
    TENON_TRY(CheckAxis(Axis((*axis)[0]), node.in.x));
  }
  return InferSameAs(node, node.in.x);
}

}  // namespace tenon::ops
