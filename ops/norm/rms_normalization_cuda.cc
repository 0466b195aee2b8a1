#include "ops/core/kernel.h"
#include "ops/cuda/layer_norm.h"
#include "ops/norm/rms_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct RMSNormalizationCuda {
  Status Run(const Call<RMSNormalizationOp>& call) const {
    return cuda::LayerNorm{.x = call.in.x,
                           .scale = call.in.scale,
                           .y = call.out.y,
                           .axis = call.op.axis.In(call.in.x.rank()),
                           .epsilon = call.op.epsilon,
                           .subtracts_mean = false}
        .Run<T>(call.stream);
  }
};

}  // namespace tenon::ops
