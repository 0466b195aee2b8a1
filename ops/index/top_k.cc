#include "ops/core/one_element.h"
#include "ops/index/top_k_op.h"

namespace tenon::ops {

Status InferTopK(const Infer<TopKOp>& node) {
  TENON_TRY(CheckOneElement("K", &node.in.k));
  const Dim k = OnlyInteger(node.in.k);
  Dims shape = node.in.x.dims();
  Dim& extent = shape[node.op.axis.In(shape.size())];
  if (k.is_number() && (k.number() < 0 || Conflict(Min(k, extent), k))) {
    return Invalid("cannot take ", k, " of ", extent, " elements");
  }
  extent = k;
  node.out.values.shape = node.out.indices.shape = shape;
  return Ok();
}

}  // namespace tenon::ops
