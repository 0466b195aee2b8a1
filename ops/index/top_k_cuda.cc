#include "ops/core/kernel.h"
#include "ops/cuda/top_k.h"
#include "ops/index/top_k_op.h"

namespace tenon::ops {

struct TopKCuda {
  using Plan = cuda::Selection;

  Result<Plan> Reshape(const Call<TopKOp>& call) const {
    const Shape& shape = call.in.x.shape();
    return Plan(SplitAt(shape, call.op.axis.In(shape.size())),
                *call.in.k.data<int64_t>());
  }

  Status Run(const Call<TopKOp>& call, const Plan& plan) const {
    return plan.Run(call, call.op.largest);
  }
};

}  // namespace tenon::ops
