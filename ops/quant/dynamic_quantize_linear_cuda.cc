#include "ops/core/kernel.h"
#include "ops/cuda/quantize.h"
#include "ops/quant/dynamic_quantize_linear_op.h"

namespace tenon::ops {

struct DynamicQuantizeLinearCuda {
  struct Plan {
    size_t scratch_bytes = cuda::kDynamicQuantizeScratchBytes;
  };

  Result<Plan> Reshape(const Call<DynamicQuantizeLinearOp>& /*call*/) const {
    return Plan();
  }

  Status Run(const Call<DynamicQuantizeLinearOp>& call,
             const Plan& /*plan*/) const {
    return cuda::DynamicQuantize(call.in.x, call.out.y, call.out.y_scale,
                                 call.out.y_zero_point, call.scratch,
                                 call.stream);
  }
};

}  // namespace tenon::ops
