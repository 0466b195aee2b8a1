#include "ops/core/kernel.h"
#include "ops/cuda/layer_norm.h"
#include "ops/norm/add_layer_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct AddLayerNormalizationCuda {
  Status Run(const Call<AddLayerNormalizationOp>& call) const {
    return cuda::LayerNorm{.x = call.in.x,
                           .scale = call.in.scale,
                           .bias = call.in.b,
                           .y = call.out.y,
                           .axis = call.out.y.rank() - 1,
                           .epsilon = call.op.epsilon,
                           .subtracts_mean = call.op.subtracts_mean}
        .RunOnSum<T>(call.in.x_bias, call.in.skip, call.out.sum, call.stream);
  }
};

}  // namespace tenon::ops
