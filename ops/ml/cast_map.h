// What CastMap's relation and kernel share.

#ifndef TENON_OPS_ML_CAST_MAP_H_
#define TENON_OPS_ML_CAST_MAP_H_

#include "ops/ml/cast_map_op.h"

namespace tenon::ops {

inline ElementType TargetType(const CastMapOp& op) {
  using enum CastMapOp::CastTo;
  if (op.cast_to == kToFloat) return ElementType::kFloat32;
  return op.cast_to == kToInt64 ? ElementType::kInt64 : ElementType::kString;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_CAST_MAP_H_
