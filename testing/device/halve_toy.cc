#include "ops/core/kernel.h"
#include "testing/device/halve_op.h"
#include "testing/device/toy_device.h"

namespace tenon::ops {

template <typename T>
struct HalveToy {
  Status Run(const Call<HalveOp>& call) const {
    auto& stream = static_cast<toy::ToyStream&>(call.stream);
    TENON_ASSIGN(const auto x, stream.Reach<T>(call.in.x));
    TENON_ASSIGN(const auto y, stream.Reach<T>(call.out.y));
    stream.Launch([x, y, size = call.in.x.size()] {
      for (int64_t i = 0; i < size; ++i) y[i] = x[i] / 2;
    });
    return Ok();
  }
};

}  // namespace tenon::ops
