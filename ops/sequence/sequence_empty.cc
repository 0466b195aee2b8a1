#include "ops/sequence/sequence_empty_op.h"

namespace tenon::ops {

Status InferSequenceEmpty(const Infer<SequenceEmptyOp>& node) {
  node.out.output.type = {.element = node.op.dtype, .sequence = true};
  return Ok();
}

}  // namespace tenon::ops
