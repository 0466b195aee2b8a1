#include <cstddef>
#include <span>

#include "ops/core/kernel.h"
#include "ops/cpu/attention/attention.h"
#include "ops/cpu/attention/head_layout.h"
#include "ops/cpu/scratch.h"
#include "ops/fused/permuted_attention_op.h"
#include "ops/tensor/permutation.h"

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
    const PermutedAttentionOp& op = call.op;
    cpu::AttentionShape shape = {
        .q = cpu::HeadLayout::Permuted(call.in.q.shape(), op.perm_q),
        .k = cpu::HeadLayout::Permuted(call.in.k.shape(), op.perm_k),
        .v = cpu::HeadLayout::Permuted(call.in.v.shape(), op.perm_v),
        .y = cpu::HeadLayout::Permuted(call.out.y.shape(), Inverse(op.perm_y))};
    // What broadcasts has a stride of zero, and takes the extent that it meets.
    shape.q.batch = shape.k.batch = shape.v.batch = shape.y.batch;
    shape.q.heads = shape.y.heads;
    shape.k.heads = shape.v.heads = shape.y.heads / op.repeats;
    shape.q.length = shape.y.length;
    shape.k.length = shape.v.length;

    cpu::ScratchLayout scratch;
    Plan plan = {};
    TENON_ASSIGN(plan.attention, cpu::AttentionPlan<T>::Create(
                                     shape, call.pool.threads(), scratch));
    if (const Tensor* mask = call.in.mask) {
      Shape padded(4 - mask->rank(), 1);
      padded.append(mask->shape());
      plan.mask = {.strides = cpu::HeadStrides::Broadcasting(padded),
                   .row_length = padded[3]};
    }
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<PermutedAttentionOp>& call, const Plan& plan) const {
    cpu::AttentionMask<T> mask = plan.mask;
    if (call.in.mask != nullptr) mask.bias = call.in.mask->data<T>();
    plan.attention.Run({.q = call.in.q.data<T>(),
                        .k = call.in.k.data<T>(),
                        .v = call.in.v.data<T>(),
                        .y = call.out.y.mutable_data<T>(),
                        .scale = call.op.scale,
                        .mask = mask,
                        .zeroes_nan = call.op.zero_nan},
                       call.scratch, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
