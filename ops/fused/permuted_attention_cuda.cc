#include "ops/cuda/attention.h"
#include "ops/fused/permuted_attention_shape.h"

namespace tenon::ops {

template <typename T>
struct PermutedAttentionCuda {
  Status Run(const Call<PermutedAttentionOp>& call) const {
    return cuda::Attention<T>{
        .shape = ShapeOf(call),
        .q = call.in.q.data<T>(),
        .k = call.in.k.data<T>(),
        .v = call.in.v.raw(),
        .y = call.out.y.mutable_data<T>(),
        .scale = call.op.scale,
        .mask = call.in.mask,
        .zero_rows = call.op.zero_nan ? ZeroRows::kAllNan : ZeroRows::kNone}
        .Run(call.stream);
  }
};

}  // namespace tenon::ops
