#include "ops/core/kernel.h"
#include "testing/device/halve_op.h"

namespace tenon::ops {

template <typename T>
struct HalveCpu {
  Status Run(const Call<HalveOp>& call) const {
    T* y = call.out.y.mutable_data<T>();
    for (const T x : call.in.x.values<T>()) *y++ = x / 2;
    return Ok();
  }
};

}  // namespace tenon::ops
