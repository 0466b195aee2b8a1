#include "ops/tensor/reverse_sequence_op.h"

namespace tenon::ops {

Status InferReverseSequence(const Infer<ReverseSequenceOp>& node) {
  if (node.op.batch_axis == node.op.time_axis) {
    return Invalid("batch_axis and time_axis are both ", node.op.time_axis);
  }
  const Dim batch = node.in.input.dims()[node.op.batch_axis];
  const Dim lengths = node.in.sequence_lens.dims()[0];
  if (Conflict(batch, lengths)) {
    return Invalid("there are ", lengths, " lengths for ", batch, " sequences");
  }
  return InferSameAs(node, node.in.input);
}

}  // namespace tenon::ops
