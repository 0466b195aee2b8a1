#include <cstddef>
#include <cstdint>
#include <optional>

#include "ops/attention/attention_op.h"
#include "ops/attention/attention_window.h"
#include "ops/attention/cpu_kv_cache.h"
#include "ops/attention/heads.h"
#include "ops/core/kernel.h"
#include "ops/cpu/attention/attention.h"
#include "ops/cpu/convert/convert.h"
#include "ops/shared/attention/masking.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

template <typename T>
class AttentionCpu {
 public:
  struct Plan {
    KvCache keys;
    KvCache values;
    cpu::AttentionPlan<T> attention;
    // For a mask of numbers that are not T.
    std::optional<ScratchArray<T>> bias;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<AttentionOp>& call) const {
    const int64_t q_heads = call.op.q_num_heads.value_or(0);
    const int64_t kv_heads = call.op.kv_num_heads.value_or(0);
    ScratchLayout scratch;
    Plan plan = {};
    TENON_ASSIGN(plan.keys,
                 KvCache::Plan(Keys(call), kv_heads, kType, scratch));
    TENON_ASSIGN(plan.values,
                 KvCache::Plan(Values(call), kv_heads, kType, scratch));
    const AttentionShape shape = {
        .q = HeadLayout::Of(call.in.q.shape(), q_heads),
        .k = plan.keys.layout(),
        .v = plan.values.layout(),
        .y = HeadLayout::Of(call.out.y.shape(), q_heads)};
    TENON_ASSIGN(plan.attention, cpu::AttentionPlan<T>::Create(
                                     shape, call.pool.threads(), scratch));
    const Tensor* mask = call.in.attn_mask;
    if (mask != nullptr && mask->type() != kType &&
        mask->type() != ElementType::kBool) {
      TENON_ASSIGN(plan.bias, scratch.Add<T>(mask->shape()));
    }
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<AttentionOp>& call, const Plan& plan) const {
    const HeadLayout& k = plan.keys.layout();
    TENON_TRY(CheckKeyCounts(call.in.nonpad_kv_seqlen, k.length));
    const auto assemble = [&](const KvCache& cache,
                              const KvCache::Operands& operands) {
      return reinterpret_cast<const T*>(
          cache.Assemble(operands, call.scratch, call.pool));
    };
    Tensor* scores = call.out.qk_matmul_output;
    plan.attention.Run(
        {.q = call.in.q.data<T>(),
         .k = assemble(plan.keys, Keys(call)),
         .v = assemble(plan.values, Values(call)),
         .y = call.out.y.mutable_data<T>(),
         .scale = static_cast<T>(call.op.scale ? *call.op.scale
                                               : DefaultScale(k.size)),
         .softcap = call.op.softcap,
         .mask = Mask(call, plan),
         .zero_rows = ZeroRows::kFullyMasked,
         .scores = scores != nullptr ? scores->mutable_data<T>() : nullptr,
         .stage = static_cast<ScoreStage>(call.op.qk_matmul_output_mode)},
        call.scratch, call.pool);
    return Ok();
  }

 private:
  static constexpr ElementType kType = kElementTypeOf<T>;

  static KvCache::Operands Keys(const Call<AttentionOp>& call) {
    return {call.in.past_key, call.in.k, call.out.present_key};
  }

  static KvCache::Operands Values(const Call<AttentionOp>& call) {
    return {call.in.past_value, call.in.v, call.out.present_value};
  }

  static Status CheckKeyCounts(const Tensor* counts, int64_t keys) {
    if (counts == nullptr) return Ok();
    for (const int64_t count : counts->values<int64_t>()) {
      if (count < 0 || count > keys) {
        return Invalid("a nonpad_kv_seqlen of ", count, " is not from 0 to ",
                       keys);
      }
    }
    return Ok();
  }

  static cpu::AttentionMask<T> Mask(const Call<AttentionOp>& call,
                                    const Plan& plan) {
    cpu::AttentionMask<T> mask = {.window = KeyWindowOf(call)};
    if (const Tensor* counts = call.in.nonpad_kv_seqlen) {
      mask.key_counts = counts->data<int64_t>();
    }
    const Tensor* given = call.in.attn_mask;
    if (given == nullptr) return mask;

    mask.strides = HeadStrides::Broadcasting(given->shape());
    mask.row_length = given->rank() > 0 ? given->shape().back() : 1;
    if (plan.bias) {
      T* bias = plan.bias->In(call.scratch);
      cpu::Convert(given->type(), given->raw(), kType, bias, given->size(), {},
                   call.pool);
      mask.bias = bias;
    } else if (given->type() == kType) {
      mask.bias = given->data<T>();
    } else {
      mask.allowed = given->data<bool>();
    }
    return mask;
  }
};

}  // namespace tenon::ops
