#include "ops/core/one_element.h"
#include "ops/sequence/sequence_insert_op.h"

namespace tenon::ops {

Status InferSequenceInsert(const Infer<SequenceInsertOp>& node) {
  const Fact& sequence = node.in.input_sequence;
  if (node.in.tensor.type.element != sequence.type.element) {
    return Invalid("cannot insert ", node.in.tensor.type, " into ",
                   sequence.type);
  }
  node.out.output_sequence = Join(sequence, node.in.tensor);
  return CheckOneElement("position", node.in.position);
}

}  // namespace tenon::ops
