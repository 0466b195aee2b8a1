#include <algorithm>

#include "ops/core/kernel.h"
#include "ops/shape/shape_op.h"
#include "ops/shape/shape_range.h"

namespace tenon::ops {

struct ShapeCpu {
  Status Run(const Call<ShapeOp>& call) const {
    std::ranges::copy(
        ShapeRange(call.in.data.shape(), call.op.start, call.op.end),
        call.out.shape.mutable_data<int64_t>());
    return Ok();
  }
};

}  // namespace tenon::ops
