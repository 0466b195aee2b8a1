#include <cstddef>
#include <span>

#include "ops/core/kernel.h"
#include "ops/cpu/attention/attention.h"
#include "ops/fused/cpu_filled_scores.h"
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
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<PermutedAttentionOp>& call) const {
    ScratchLayout scratch;
    Plan plan = {};
    TENON_ASSIGN(plan.attention,
                 cpu::AttentionPlan<T>::Create(ShapeOf(call),
                                               call.pool.threads(), scratch));
    if (const Tensor* mask = MaskOf(call)) {
      plan.mask = {.strides = HeadStrides::Broadcasting(mask->shape()),
                   .row_length = mask->rank() > 0 ? mask->shape().back() : 1};
      if (call.op.cyclic_mask) plan.mask.period = mask->shape()[0];
    }
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<PermutedAttentionOp>& call, const Plan& plan) const {
    const auto& in = call.in;
    cpu::AttentionOperands<T> operands = {.q = in.q.data<T>(),
                                          .k = in.k.data<T>(),
                                          .v = in.v.data<T>(),
                                          .y = call.out.y.mutable_data<T>(),
                                          .scale = call.op.scale,
                                          .softcap = call.op.softcap,
                                          .mask = plan.mask};
    if (in.mask != nullptr) operands.mask.bias = in.mask->data<T>();
    if (in.allowed != nullptr) operands.mask.allowed = in.allowed->data<bool>();
    if (call.op.zero_nan) operands.zero_rows = ZeroRows::kAllNan;
    // A bias of -inf then hides its key even from a score that is NaN.
    if (in.fill != nullptr) operands.zero_rows = ZeroRows::kFullyMasked;
    plan.attention.Run(operands, call.scratch, call.pool);
    if (in.fill != nullptr)
      FilledScores<T>(ShapeOf(call), operands, *in.fill).CorrectRows(call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
