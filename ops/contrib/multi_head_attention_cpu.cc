#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "ops/attention/cpu_kv_cache.h"
#include "ops/attention/heads.h"
#include "ops/contrib/multi_head_attention_op.h"
#include "ops/contrib/multi_head_mask.h"
#include "ops/core/kernel.h"
#include "ops/cpu/attention/attention.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

template <typename T>
class MultiHeadAttentionCpu {
 public:
  using Node = Call<MultiHeadAttentionOp>;

  struct Plan {
    // For the query, the key and the value, if a bias is added to it.
    std::array<std::optional<ScratchArray<T>>, 3> biased;
    // For the keys and the values. With a past_sequence_length there is no
    // cache, and a spare array stands in for a present that is not wanted.
    std::array<std::optional<KvCache>, 2> caches;
    std::array<ScratchArray<T>, 2> spares;
    cpu::AttentionPlan<T> attention;
    ScratchArray<T> mask;
    ScratchArray<int64_t> key_counts;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Node& call) const {
    const auto& in = call.in;
    const int64_t heads = call.op.num_heads;
    ScratchLayout scratch;
    Plan plan = {};
    for (size_t i = 0; i < 3 && in.bias != nullptr; ++i) {
      if (Operand(call, i).rank() != 3) continue;
      TENON_ASSIGN(plan.biased[i], scratch.Add<T>(Operand(call, i).shape()));
    }
    std::array<HeadLayout, 2> layouts;
    for (size_t i = 0; i < 2; ++i) {
      const KvCache::Operands operands = CacheOf(call, i, Operand(call, i + 1));
      if (in.past_sequence_length == nullptr) {
        TENON_ASSIGN(plan.caches[i], KvCache::Plan(operands, heads,
                                                   kElementTypeOf<T>, scratch));
        layouts[i] = plan.caches[i]->layout();
        continue;
      }
      layouts[i] = HeadLayout::Of(operands.past->shape());
      if (operands.present != nullptr) continue;
      TENON_ASSIGN(plan.spares[i], scratch.Add<T>(operands.past->shape()));
    }
    const auto q = HeadLayout::Of(in.query.shape(), heads);
    TENON_ASSIGN(plan.attention,
                 cpu::AttentionPlan<T>::Create(
                     {q, layouts[0], layouts[1],
                      HeadLayout::Of(call.out.output.shape(), heads)},
                     call.pool.threads(), scratch));
    TENON_ASSIGN(plan.mask, scratch.Add<T>(MultiHeadMask(call).JoinedShape()));
    TENON_ASSIGN(plan.key_counts, scratch.Add<int64_t>({q.batch}));
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Node& call, const Plan& plan) const {
    const MultiHeadMask rules(call);
    TENON_ASSIGN(const int64_t past, PastLength(call, rules.cache()));
    const auto assemble = [&](size_t i) {
      const Tensor current = Biased(call, plan, i + 1);
      const KvCache::Operands operands = CacheOf(call, i, current);
      const std::optional<KvCache>& cache = plan.caches[i];
      if (!cache) return Overwrite(call, operands, past, plan.spares[i]);
      return reinterpret_cast<const T*>(
          cache->Assemble(operands, call.scratch, call.pool));
    };
    const float scale = call.op.scale;
    const int64_t size = call.in.query.shape()[2] / call.op.num_heads;
    Tensor* const scores = call.out.qk;
    plan.attention.Run(
        {.q = Biased(call, plan, 0).template data<T>(),
         .k = assemble(0),
         .v = assemble(1),
         .y = call.out.output.mutable_data<T>(),
         .scale = static_cast<T>(scale != 0 ? scale : DefaultScale(size)),
         .mask = Mask(call, plan, rules, past),
         .scores = scores != nullptr ? scores->mutable_data<T>() : nullptr,
         .stage = ScoreStage::kMasked},
        call.scratch, call.pool);
    return Ok();
  }

 private:
  // `i` is 0 for the keys and 1 for the values.
  static KvCache::Operands CacheOf(const Node& call, size_t i,
                                   const Tensor& current) {
    if (i == 0) return {call.in.past_key, current, call.out.present_key};
    return {call.in.past_value, current, call.out.present_value};
  }

  static const Tensor& Operand(const Node& call, size_t position) {
    return call.inputs[position]->tensor();
  }

  static Tensor Biased(const Node& call, const Plan& plan, size_t position) {
    const Tensor& x = Operand(call, position);
    if (!plan.biased[position]) return x;
    // The key is as wide as the query.
    const T* bias =
        call.in.bias->data<T>() + position * call.in.query.shape()[2];
    const int64_t width = x.shape()[2];
    T* const sums = plan.biased[position]->In(call.scratch);
    for (int64_t row = 0, size = x.size(); row < size; row += width) {
      for (int64_t i = 0; i < width; ++i)
        sums[row + i] = x.data<T>()[row + i] + bias[i];
    }
    return Tensor::Borrow(x.type(), x.shape(), sums);
  }

  static Result<int64_t> PastLength(const Node& call, const CacheRule& rule) {
    const Tensor* count = call.in.past_sequence_length;
    if (count == nullptr) return rule.room;
    const int64_t past = *count->data<int32_t>();
    if (rule.Allows(past + rule.length)) return past;
    return Invalid("a past_sequence_length of ", past, " does not suit ",
                   rule.length, " new tokens, a past of ", rule.room,
                   " and the masks");
  }

  // Writes the new rows after the first `past_length` of a past that keeps its
  // shape, and returns the whole.
  static const T* Overwrite(const Node& call, const KvCache::Operands& operands,
                            int64_t past_length, ScratchArray<T> spare) {
    const Tensor& past = *operands.past;
    T* const whole = operands.present != nullptr
                         ? operands.present->mutable_data<T>()
                         : spare.In(call.scratch);
    const auto from =
        HeadLayout::Of(operands.current.shape(), call.op.num_heads);
    const auto to = HeadLayout::Of(past.shape());
    for (int64_t i = 0; i < from.batch * from.heads; ++i) {
      const int64_t sample = i / from.heads, head = i % from.heads;
      if (whole != past.data<T>()) {
        const int64_t start = to.Offset(sample, head, 0);
        const int64_t rows =
            operands.present != nullptr ? to.length : past_length;
        std::copy_n(past.data<T>() + start, rows * to.size, whole + start);
      }
      for (int64_t token = 0; token < from.length; ++token)
        std::copy_n(
            operands.current.data<T>() + from.Offset(sample, head, token),
            from.size, whole + to.Offset(sample, head, past_length + token));
    }
    return whole;
  }

  static cpu::AttentionMask<T> Mask(const Node& call, const Plan& plan,
                                    const MultiHeadMask& rules, int64_t past) {
    int64_t* const counts = plan.key_counts.In(call.scratch);
    const int64_t keys = past + rules.cache().length;
    std::fill_n(counts, call.in.query.shape()[0], keys);
    cpu::AttentionMask<T> mask = {.window = rules.Window(past),
                                  .key_counts = counts};
    if (const Tensor* bias = call.in.attention_bias) {
      mask.bias = bias->data<T>();
      mask.strides = HeadStrides::Broadcasting(bias->shape());
      mask.row_length = bias->shape()[3];
    }
    const Shape shape = rules.JoinedShape();
    if (shape.empty()) return mask;

    const Tensor* const given = call.in.key_padding_mask;
    const int32_t* padding = DataOrNull<int32_t>(given);
    T* const sums = plan.mask.In(call.scratch);
    const auto join = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const MultiHeadMask::Row row = rules.JoinedRow(i);
        for (int64_t key = 0; key < keys; ++key)
          sums[i * shape[3] + key] =
              rules.Joined(row, key, past, padding,
                           [&](int64_t at) { return mask.bias[at]; });
      }
    };
    call.pool.ForEachRange(shape[0] * shape[1] * shape[2], GrainFor(keys),
                           join);
    mask.bias = sums;
    mask.strides = HeadStrides::Broadcasting(shape);
    mask.row_length = shape[3];
    return mask;
  }
};

}  // namespace tenon::ops
