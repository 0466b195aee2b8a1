#include "ops/ml/cast_map.h"

#include "ops/ml/cast_map_op.h"

namespace tenon::ops {

Status InferCastMap(const Infer<CastMapOp>& node) {
  const bool sparse = node.op.map_form == CastMapOp::MapForm::kSparse;
  if (sparse && node.op.max_map < 0) return Invalid("`max_map` is negative");
  node.out.y.type = {TargetType(node.op)};
  node.out.y.shape = Dims{1, sparse ? Dim(node.op.max_map) : Dim::Unknown()};
  return Ok();
}

}  // namespace tenon::ops
