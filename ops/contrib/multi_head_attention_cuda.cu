#include <array>
#include <cstddef>
#include <cstdint>

#include "ops/attention/heads.h"
#include "ops/contrib/multi_head_attention_op.h"
#include "ops/contrib/multi_head_mask.h"
#include "ops/core/kernel.h"
#include "ops/cuda/attention.h"
#include "ops/cuda/kv_cache.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

template <typename T>
class MultiHeadAttentionCuda {
 public:
  using Node = Call<MultiHeadAttentionOp>;

  struct Plan {
    // The query, the key and the value, as the attention reads them.
    std::array<HeadLayout, 3> layouts;
    // For those that change and have no present to go to.
    std::array<ScratchArray<T>, 3> staged;
    ScratchArray<float> mask;
    ScratchArray<cuda::CachedKeys> cached;
    cuda::KeySplits splits;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Node& call) const {
    const MultiHeadMask mask(call);
    ScratchLayout scratch;
    Plan plan = {};
    for (size_t i = 0; i < 3; ++i) {
      HeadLayout& layout = plan.layouts[i];
      layout = HeadLayout::Of(Operand(call, i).shape(), call.op.num_heads);
      if (!Changes(call, i)) continue;
      const Shape shape = {layout.batch, layout.heads,
                           i == 0 ? layout.length : mask.keys(), layout.size};
      layout = HeadLayout::Of(shape);
      if (Present(call, i) != nullptr) continue;
      TENON_ASSIGN(plan.staged[i], scratch.Add<T>(shape));
    }
    TENON_ASSIGN(plan.mask, scratch.Add<float>(mask.JoinedShape()));
    plan.cached = {
        scratch.AddBytes(plan.layouts[0].batch * sizeof(cuda::CachedKeys))
            .offset};
    plan.splits =
        cuda::KeySplits::Plan(ShapeOf(call, plan), call.stream, scratch);
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Node& call, const Plan& plan) const {
    const MultiHeadMask mask(call);
    const Tensor* const counts = call.in.past_sequence_length;
    const CacheRule& rule = mask.cache();
    const cuda::CacheUpdate<T> update = {
        .q = PartOf(call, plan, 0),
        .k = PartOf(call, plan, 1),
        .v = PartOf(call, plan, 2),
        .rule = rule,
        .counts = DataOrNull<int32_t>(counts),
        .extra_tokens = rule.length + (counts != nullptr ? 0 : rule.room),
        .faults = cuda::FaultsOf(call),
        .bad_count =
            "past_sequence_length does not suit the new tokens, the past and "
            "the masks",
        .cached = plan.cached.In(call.scratch)};
    const auto data = [](const Part& part) {
      return part.target != nullptr ? part.target : part.source;
    };
    const float scale = call.op.scale;
    cuda::Attention attention = {
        .shape = ShapeOf(call, plan),
        .type = kElementTypeOf<T>,
        .q = data(update.q),
        .k = data(update.k),
        .v = data(update.v),
        .y = call.out.output.mutable_raw(),
        .scale = scale != 0 ? scale : DefaultScale(plan.layouts[0].size),
        .mask = call.in.attention_bias,
        .window = mask.Window(rule.room),
        .scores = call.out.qk != nullptr ? call.out.qk->mutable_raw() : nullptr,
        .stage = ScoreStage::kMasked,
        .splits = plan.splits,
        .scratch = call.scratch};
    if (Changes(call, 0) || Changes(call, 1) || Changes(call, 2))
      TENON_TRY(update.Run(attention, call.stream));
    const Shape shape = mask.JoinedShape();
    if (shape.empty()) return attention.Run(call.stream);
    Tensor joined = Tensor::Borrow(ElementType::kFloat32, shape,
                                   plan.mask.In(call.scratch));
    TENON_TRY(Join(call, mask, attention.cached, joined));
    attention.mask = &joined;
    return attention.Run(call.stream);
  }

  // Without `cached`, there is no past.
  static Status Join(const Node& call, const MultiHeadMask& mask,
                     const cuda::CachedKeys* cached, Tensor& joined) {
    const Tensor* const given = call.in.key_padding_mask;
    const int32_t* padding = DataOrNull<int32_t>(given);
    const T* bias = DataOrNull<T>(call.in.attention_bias);
    float* const sums = joined.mutable_data<float>();
    const int64_t keys = mask.keys();
    return cuda::ForEach(call.stream, joined.size(), [=] __device__(int64_t i) {
      sums[i] =
          mask.Joined(mask.JoinedRow(i / keys), i % keys,
                      cached != nullptr ? cached->first_query : 0, padding,
                      [&](int64_t at) { return cuda::Widen(bias[at]); });
    });
  }

 private:
  using Part = typename cuda::CacheUpdate<T>::Part;

  // `i` is 0 for the query, 1 for the key and 2 for the value.
  static const Tensor& Operand(const Node& call, size_t i) {
    return call.inputs[i]->tensor();
  }
  static const Tensor* Past(const Node& call, size_t i) {
    return i == 0 ? nullptr : i == 1 ? call.in.past_key : call.in.past_value;
  }
  static Tensor* Present(const Node& call, size_t i) {
    return i == 0   ? nullptr
           : i == 1 ? call.out.present_key
                    : call.out.present_value;
  }
  static bool IsBiased(const Node& call, size_t i) {
    return call.in.bias != nullptr && Operand(call, i).rank() == 3;
  }
  static bool Changes(const Node& call, size_t i) {
    return IsBiased(call, i) || Past(call, i) != nullptr ||
           Present(call, i) != nullptr;
  }

  static AttentionShape ShapeOf(const Node& call, const Plan& plan) {
    return {plan.layouts[0], plan.layouts[1], plan.layouts[2],
            HeadLayout::Of(call.out.output.shape(), call.op.num_heads)};
  }

  static Part PartOf(const Node& call, const Plan& plan, size_t i) {
    const Tensor& source = Operand(call, i);
    Part part = {.source = source.data<T>(),
                 .from = HeadLayout::Of(source.shape(), call.op.num_heads),
                 .to = plan.layouts[i],
                 .past = DataOrNull<T>(Past(call, i))};
    // The key is as wide as the query.
    if (IsBiased(call, i))
      part.bias = call.in.bias->data<T>() + i * call.in.query.shape()[2];
    if (Tensor* const present = Present(call, i)) {
      part.target = present->mutable_data<T>();
      part.free_rows = cuda::FreeRows::kPast;
    } else if (Changes(call, i)) {
      part.target = plan.staged[i].In(call.scratch);
    }
    return part;
  }
};

}  // namespace tenon::ops
