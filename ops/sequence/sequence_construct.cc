#include "ops/sequence/sequence_construct_op.h"

namespace tenon::ops {

Status InferSequenceConstruct(const Infer<SequenceConstructOp>& node) {
  Fact& sequence = node.out.output_sequence;
  sequence = node.in.inputs[0];
  for (const Fact& item : node.in.inputs) sequence = Join(sequence, item);
  sequence.type.sequence = true;
  return Ok();
}

}  // namespace tenon::ops
