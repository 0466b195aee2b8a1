#include "ops/core/permutation.h"
#include "ops/tensor/move_axis_op.h"

namespace tenon::ops {

Status InferMoveAxis(const Infer<MoveAxisOp>& node) {
  const size_t rank = node.in.data.rank();
  const Shape permutation = MoveAxisPermutation(
      node.op.source.In(rank), node.op.destination.In(rank), rank);
  node.out.moved.shape = Permuted(node.in.data.dims(), permutation);
  return Ok();
}

}  // namespace tenon::ops
