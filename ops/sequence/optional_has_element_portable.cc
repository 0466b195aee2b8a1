#include "ops/core/kernel.h"
#include "ops/sequence/optional_has_element_op.h"

namespace tenon::ops {

struct OptionalHasElementPortable {
  Status Run(const Call<OptionalHasElementOp>& call) const {
    call.out.output =
        Tensor::Scalar(call.in.input != nullptr && !call.in.input->is_none());
    return Ok();
  }
};

}  // namespace tenon::ops
