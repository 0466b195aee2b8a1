#include "ops/core/expected_shape.h"
#include "ops/fused/joined_linear_op.h"
#include "ops/fused/linear_relation.h"

namespace tenon::ops {

Status InferJoinedLinear(const Infer<JoinedLinearOp>& node) {
  Dims joined = node.in.x[0].dims();
  Dim depth = 0;
  for (const Fact& piece : node.in.x) {
    if (piece.rank() == 0 || piece.dims().back() == 0)
      return Invalid("an input has no channels");
    joined.back() = piece.dims().back();
    TENON_TRY(ExpectShape("X", &piece, joined));
    depth = depth + joined.back();
  }
  joined.back() = depth;
  TENON_ASSIGN(node.out.y.shape,
               LayerShape(joined, node.in.w, &node.in.b, node.op.transposed));
  return Ok();
}

}  // namespace tenon::ops
