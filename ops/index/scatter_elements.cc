#include "ops/index/index_shapes.h"
#include "ops/index/scatter_elements_op.h"

namespace tenon::ops {

Status InferScatterElements(const Infer<ScatterElementsOp>& node) {
  const auto& [data, indices, updates] = node.in;
  TENON_TRY(CheckReduction(node.op.reduction, data.type.element));
  TENON_TRY(CheckElementIndices(data.dims(), indices.dims(),
                                node.op.axis.In(data.rank())));
  TENON_TRY(CheckUpdates(updates.dims(), indices.dims()));
  return InferSameAs(node, data);
}

}  // namespace tenon::ops
