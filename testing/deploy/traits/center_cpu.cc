#include <cstdint>

#include "ops/core/kernel.h"
#include "testing/deploy/traits/center_op.h"

namespace tenon::ops {

template <typename T>
struct CenterCpu {
  Status Run(const Call<CenterOp>& call) const {
    const Shape& shape = call.in.x.shape();
    const auto [outer, extent, inner] =
        SplitAt(shape, call.op.axis.In(shape.size()));
    for (int64_t line = 0; line < outer * inner; ++line) {
      const int64_t start = line / inner * extent * inner + line % inner;
      const T* const x = call.in.x.data<T>() + start;
      T* const y = call.out.y.mutable_data<T>() + start;
      T sum = 0;
      for (int64_t i = 0; i < extent; ++i) sum += x[i * inner];
      for (int64_t i = 0; i < extent; ++i)
        y[i * inner] = x[i * inner] - sum / extent;
    }
    return Ok();
  }
};

}  // namespace tenon::ops
