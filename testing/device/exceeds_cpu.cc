#include <algorithm>

#include "ops/core/kernel.h"
#include "testing/device/exceeds_op.h"

namespace tenon::ops {

struct ExceedsCpu {
  Status Run(const Call<ExceedsOp>& call) const {
    *call.out.y.mutable_data<bool>() = std::ranges::any_of(
        call.in.x.values<float>(), [&](float x) { return x > call.op.limit; });
    return Ok();
  }
};

}  // namespace tenon::ops
