#include "ops/sequence/concat_from_sequence_op.h"

namespace tenon::ops {

Status InferConcatFromSequence(const Infer<ConcatFromSequenceOp>& node) {
  const Fact& sequence = node.in.input_sequence;
  node.out.concat_result.type = {sequence.type.element};
  if (!sequence.shape) return Ok();
  Dims dims = sequence.dims();
  TENON_ASSIGN(
      const size_t axis,
      ResolveAxis(node.op.axis, dims.size() + (node.op.new_axis ? 1 : 0)));
  if (!node.op.new_axis) dims.erase(axis);
  dims.insert(axis, Dim::Unknown());
  node.out.concat_result.shape = dims;
  return Ok();
}

}  // namespace tenon::ops
