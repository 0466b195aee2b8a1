#include <cstddef>
#include <span>

#include "ops/core/kernel.h"
#include "ops/cpu/attention/attention.h"
#include "ops/fused/permuted_attention_op.h"
#include "ops/fused/permuted_attention_shape.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

template <typename T>
class PermutedAttentionCpu {
 public:
  struct Plan {
    cpu::AttentionPlan<T> attention;
    cpu::AttentionMask<T> mask;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<PermutedAttentionOp>& call) const {
    ScratchLayout scratch;
    Plan plan = {};
    TENON_ASSIGN(plan.attention,
                 cpu::AttentionPlan<T>::Create(ShapeOf(call),
                                               call.pool.threads(), scratch));
    if (const Tensor* mask = call.in.mask) {
      plan.mask = {.strides = HeadStrides::Broadcasting(mask->shape()),
                   .row_length = mask->rank() > 0 ? mask->shape().back() : 1};
    }
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<PermutedAttentionOp>& call, const Plan& plan) const {
    cpu::AttentionMask<T> mask = plan.mask;
    if (call.in.mask != nullptr) mask.bias = call.in.mask->data<T>();
    plan.attention.Run(
        {.q = call.in.q.data<T>(),
         .k = call.in.k.data<T>(),
         .v = call.in.v.data<T>(),
         .y = call.out.y.mutable_data<T>(),
         .scale = call.op.scale,
         .mask = mask,
         .zero_rows = call.op.zero_nan ? ZeroRows::kAllNan : ZeroRows::kNone},
        call.scratch, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
