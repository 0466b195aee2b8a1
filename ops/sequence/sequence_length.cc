#include "ops/sequence/sequence_length_op.h"

namespace tenon::ops {

Status InferSequenceLength(const Infer<SequenceLengthOp>& node) {
  node.out.length.shape = Dims();
  return Ok();
}

}  // namespace tenon::ops
