#include "ops/core/kernel.h"
#include "ops/cuda/layer_norm.h"
#include "ops/norm/layer_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct LayerNormalizationCuda {
  Status Run(const Call<LayerNormalizationOp>& call) const {
    return cuda::LayerNorm{.x = call.in.x,
                           .scale = call.in.scale,
                           .bias = call.in.b,
                           .y = call.out.y,
                           .mean = call.out.mean,
                           .inverse_deviation = call.out.inv_std_dev,
                           .axis = call.op.axis.In(call.in.x.rank()),
                           .epsilon = call.op.epsilon}
        .Run<T>(call.stream);
  }
};

}  // namespace tenon::ops
