#include "ops/index/gather_elements_op.h"
#include "ops/index/index_shapes.h"

namespace tenon::ops {

Status InferGatherElements(const Infer<GatherElementsOp>& node) {
  const auto& [data, indices] = node.in;
  TENON_TRY(CheckElementIndices(data.dims(), indices.dims(),
                                node.op.axis.In(data.rank())));
  return InferSameAs(node, indices);
}

}  // namespace tenon::ops
