// Checks of a Linear's weights, for the relations of the operators that read
// them.

#ifndef TENON_OPS_FUSED_LINEAR_WEIGHTS_H_
#define TENON_OPS_FUSED_LINEAR_WEIGHTS_H_

#include "ops/core/definition.h"
#include "ops/core/expected_shape.h"
#include "ops/fused/linear_branch.h"

namespace tenon::ops {

// Whether the attributes describe block-quantised weights in full.
template <typename O>
bool DescribesBlocks(const O& op) {
  return op.transposed && op.depth && op.bits && 8 % *op.bits == 0 &&
         op.block_size.value_or(1) % 16 == 0;
}

// `w` has a rank.
template <typename O>
Status CheckBlockShapes(const O& op, const Fact& w, const Fact* scales,
                        const Fact* zeros) {
  const Dim columns = ColumnsOf(op, w.dims());
  const int64_t blocks = CeilDiv(*op.depth, *op.block_size);
  const bool are_codes =
      zeros != nullptr && zeros->type.element == ElementType::kUint8;
  TENON_TRY(ExpectShapeIfKnown(
      "W", &w, {columns, blocks * *op.block_size * *op.bits / 32}));
  TENON_TRY(ExpectShapeIfKnown("W_scale", scales, {columns, blocks}));
  return ExpectShapeIfKnown(
      "W_zero_point", zeros,
      {columns, are_codes ? CeilDiv(blocks * *op.bits, 8) : blocks});
}

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_LINEAR_WEIGHTS_H_
