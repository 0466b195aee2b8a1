#include "ops/core/kernel.h"
#include "ops/cuda/attention.h"
#include "ops/fused/permuted_attention_op.h"
#include "ops/fused/permuted_attention_shape.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

template <typename T>
struct PermutedAttentionCuda {
  struct Plan {
    cuda::KeySplits splits;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<PermutedAttentionOp>& call) const {
    if (call.in.fill != nullptr || call.op.cyclic_mask)
      return Unsupported("fill and cyclic_mask are only for the CPU");
    ScratchLayout scratch;
    const auto splits =
        cuda::KeySplits::Plan(ShapeOf(call), call.stream, scratch);
    return Plan{splits, scratch.bytes()};
  }

  Status Run(const Call<PermutedAttentionOp>& call, const Plan& plan) const {
    return cuda::Attention{
        .shape = ShapeOf(call),
        .type = kElementTypeOf<T>,
        .q = call.in.q.raw(),
        .k = call.in.k.raw(),
        .v = call.in.v.raw(),
        .y = call.out.y.mutable_raw(),
        .scale = call.op.scale,
        .softcap = call.op.softcap,
        .mask = MaskOf(call),
        .zero_rows = call.op.zero_nan ? ZeroRows::kAllNan : ZeroRows::kNone,
        .splits = plan.splits,
        .scratch = call.scratch}
        .Run(call.stream);
  }
};

}  // namespace tenon::ops
