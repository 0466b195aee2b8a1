#include "ops/index/index_shapes.h"
#include "ops/index/scatter_nd_op.h"

namespace tenon::ops {

Status InferScatterND(const Infer<ScatterNDOp>& node) {
  const auto& [data, indices, updates] = node.in;
  TENON_TRY(CheckReduction(node.op.reduction, data.type.element));
  TENON_ASSIGN(const std::optional<Dims> slices,
               ShapeOfSlices(data.dims(), indices.dims(), /*batch_axes=*/0));
  if (slices) TENON_TRY(CheckUpdates(updates.dims(), *slices));
  return InferSameAs(node, data);
}

}  // namespace tenon::ops
