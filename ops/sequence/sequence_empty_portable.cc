#include "ops/core/kernel.h"
#include "ops/sequence/sequence_empty_op.h"

namespace tenon::ops {

struct SequenceEmptyPortable {
  Status Run(const Call<SequenceEmptyOp>& call) const {
    call.out.output = Value::Sequence({});
    return Ok();
  }
};

}  // namespace tenon::ops
