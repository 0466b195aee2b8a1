#include "ops/core/kernel.h"
#include "ops/sequence/optional_get_element_op.h"

namespace tenon::ops {

struct OptionalGetElementPortable {
  Status Run(const Call<OptionalGetElementOp>& call) const {
    if (call.in.input.is_none()) return Invalid("the optional is empty");
    call.out.output = call.in.input;
    return Ok();
  }
};

}  // namespace tenon::ops
