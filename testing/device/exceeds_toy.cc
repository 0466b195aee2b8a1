#include <algorithm>

#include "ops/core/kernel.h"
#include "testing/device/exceeds_op.h"
#include "testing/device/toy_device.h"

namespace tenon::ops {

struct ExceedsToy {
  Status Run(const Call<ExceedsOp>& call) const {
    auto& stream = static_cast<toy::ToyStream&>(call.stream);
    TENON_ASSIGN(const auto x, stream.Reach<float>(call.in.x));
    TENON_ASSIGN(const auto y, stream.Reach<bool>(call.out.y));
    stream.Launch([x, y, size = call.in.x.size(), limit = call.op.limit] {
      y[0] = std::any_of(x.get(), x.get() + size,
                         [&](float each) { return each > limit; });
    });
    return Ok();
  }
};

}  // namespace tenon::ops
