#include "ops/core/one_element.h"
#include "ops/sequence/sequence_erase_op.h"

namespace tenon::ops {

Status InferSequenceErase(const Infer<SequenceEraseOp>& node) {
  node.out.output_sequence.shape = node.in.input_sequence.shape;
  return CheckOneElement("position", node.in.position);
}

}  // namespace tenon::ops
