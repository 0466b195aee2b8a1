#include "ops/core/kernel.h"
#include "ops/sequence/optional_op.h"

namespace tenon::ops {

struct OptionalPortable {
  Status Run(const Call<OptionalOp>& call) const {
    call.out.output = call.in.input != nullptr ? *call.in.input : Value();
    return Ok();
  }
};

}  // namespace tenon::ops
