#include "ops/core/kernel.h"
#include "ops/sequence/sequence_length_op.h"

namespace tenon::ops {

struct SequenceLengthPortable {
  Status Run(const Call<SequenceLengthOp>& call) const {
    call.out.length =
        Tensor::Scalar<int64_t>(std::ssize(call.in.input_sequence.items()));
    return Ok();
  }
};

}  // namespace tenon::ops
