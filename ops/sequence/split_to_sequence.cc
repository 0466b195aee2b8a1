#include "ops/sequence/split_to_sequence_op.h"

namespace tenon::ops {

Status InferSplitToSequence(const Infer<SplitToSequenceOp>& node) {
  Fact& parts = node.out.output_sequence;
  parts.type = {.element = node.in.input.type.element, .sequence = true};
  if (!node.in.input.shape) return Ok();
  Dims dims = node.in.input.dims();
  const size_t axis = node.op.axis.In(dims.size());
  if (node.in.split != nullptr) {
    dims[axis] = Dim::Unknown();
  } else if (node.op.keepdims) {
    dims[axis] = 1;
  } else {
    dims.erase(axis);
  }
  parts.shape = dims;
  return Ok();
}

}  // namespace tenon::ops
