#include "ops/core/kernel.h"
#include "ops/shape/size_op.h"

namespace tenon::ops {

struct SizeCpu {
  Status Run(const Call<SizeOp>& call) const {
    *call.out.size.mutable_data<int64_t>() = call.in.data.size();
    return Ok();
  }
};

}  // namespace tenon::ops
