#include "ops/core/one_element.h"
#include "ops/sequence/sequence_at_op.h"

namespace tenon::ops {

Status InferSequenceAt(const Infer<SequenceAtOp>& node) {
  const Fact& sequence = node.in.input_sequence;
  node.out.tensor = {{sequence.type.element}, sequence.shape};
  return CheckOneElement("position", &node.in.position);
}

}  // namespace tenon::ops
