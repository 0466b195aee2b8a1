#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "ops/contrib/group_query_attention_op.h"
#include "ops/contrib/group_query_rules.h"
#include "ops/core/kernel.h"
#include "ops/cuda/attention.h"
#include "ops/cuda/kv_cache.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/stream.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// The work that is queued depends on total_sequence_length only through the
// outputs' shapes and through whether the step is a prompt.
template <typename T>
class GroupQueryAttentionCuda {
 public:
  using Node = Call<GroupQueryAttentionOp>;

  struct Plan {
    HeadLayout cache;  // As the attention reads it.
    ScratchArray<T> queries;
    // In place of a present that is not wanted, or that slides.
    std::array<ScratchArray<T>, 2> caches;
    ScratchArray<cuda::CachedKeys> cached;
    ScratchArray<T> scores;  // By row of the cache, if they are asked for.
    cuda::KeySplits splits;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Node& call) const {
    const GroupQueryRules rules(call);
    const HeadLayout& y = rules.y;
    const Shape cache = {y.batch, call.op.kv_num_heads,
                         call.op.sliding_window_cache
                             ? rules.cache.room + rules.fresh
                             : rules.capacity,
                         y.size};
    ScratchLayout scratch;
    Plan plan = {.cache = HeadLayout::Of(cache)};
    if (ChangesQueries(call)) {
      TENON_ASSIGN(plan.queries, scratch.Add<T>(call.out.output.shape()));
    }
    for (int kind = 0; kind < 2; ++kind) {
      if (!IsStaged(call, rules, kind)) continue;
      TENON_ASSIGN(plan.caches[kind], scratch.Add<T>(cache));
    }
    if (call.out.output_qk != nullptr) {
      TENON_ASSIGN(plan.scores, scratch.Add<T>({y.batch, y.heads, y.length,
                                                plan.cache.length}));
    }
    plan.cached = {scratch.AddBytes(y.batch * sizeof(cuda::CachedKeys)).offset};
    const AttentionShape shape = {y, plan.cache, plan.cache, y};
    plan.splits = cuda::KeySplits::Plan(shape, call.stream, scratch);
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Node& call, const Plan& plan) const {
    const GroupQueryRules rules(call);
    const cuda::CacheUpdate<T> update = UpdateOf(call, rules, plan);
    const auto cache = [](const Part& part) {
      return part.target != nullptr ? part.target : part.past;
    };
    cuda::Attention attention = {
        .shape = {ChangesQueries(call) ? rules.y : update.q.from, plan.cache,
                  plan.cache, rules.y},
        .type = kElementTypeOf<T>,
        .q = ChangesQueries(call) ? update.q.target : update.q.source,
        .k = cache(update.k),
        .v = cache(update.v),
        .y = call.out.output.mutable_raw(),
        .scale = rules.scale,
        .softcap = rules.softcap,
        .mask = call.in.attention_bias,
        .hiding_bias = std::numeric_limits<float>::lowest(),
        .window = rules.window,
        .has_sinks =
            call.in.head_sink != nullptr || call.op.smooth_softmax == 1,
        .sinks = DataOrNull<T>(call.in.head_sink),
        .zero_rows = ZeroRows::kFullyMasked,
        .scores = call.out.output_qk != nullptr ? plan.scores.In(call.scratch)
                                                : nullptr,
        .stage = rules.stage,
        .splits = plan.splits,
        .scratch = call.scratch};
    TENON_TRY(update.Run(attention, call.stream));
    TENON_TRY(attention.Run(call.stream));
    if (call.out.output_qk != nullptr)
      TENON_TRY(ReportScores(call, rules, plan));
    if (!call.op.sliding_window_cache) return Ok();
    return update.Evict(Present(call, 0), Present(call, 1), call.stream);
  }

  static Status ReportScores(const Node& call, const GroupQueryRules& rules,
                             const Plan& plan) {
    Tensor& output = *call.out.output_qk;
    T* const target = output.mutable_data<T>();
    const T* const scores = plan.scores.In(call.scratch);
    const cuda::CachedKeys* const cached = plan.cached.In(call.scratch);
    const int64_t total = output.shape()[3], keys = plan.cache.length;
    const int64_t length = rules.y.length, rows = rules.y.heads * length;
    const KeyWindow window = rules.window;
    return cuda::ForEach(call.stream, output.size(), [=] __device__(int64_t i) {
      const int64_t row = i / total;
      const cuda::CachedKeys own = cached[row / rows];
      const int64_t key = i % total - own.mask_column;
      const KeyRange visible =
          window.Visible(own.first_query + row % length, own.count);
      target[i] = visible.Contains(key) ? scores[row * keys + key] : T();
    });
  }

 private:
  using Part = typename cuda::CacheUpdate<T>::Part;

  // `kind` is 0 for the keys and 1 for the values.
  static Tensor* PresentTensor(const Node& call, int kind) {
    return kind == 0 ? call.out.present_key : call.out.present_value;
  }
  static T* Present(const Node& call, int kind) {
    Tensor* const present = PresentTensor(call, kind);
    return present != nullptr ? present->mutable_data<T>() : nullptr;
  }

  static bool IsStaged(const Node& call, const GroupQueryRules& rules,
                       int kind) {
    return call.op.sliding_window_cache ||
           (PresentTensor(call, kind) == nullptr && rules.fresh > 0);
  }

  static bool ChangesQueries(const Node& call) {
    return call.op.do_rotary || call.in.q_norm_weight != nullptr;
  }

  // So many heads of `source`, from `first` on.
  static Part Heads(const Tensor& source, int64_t first, int64_t count,
                    int64_t size) {
    const Shape& shape = source.shape();
    return {source.data<T>() + first * size,
            {{shape[1] * shape[2], size, shape[2]},
             shape[0],
             count,
             shape[1],
             size}};
  }

  static Part CachePart(const Node& call, const GroupQueryRules& rules,
                        const Plan& plan, int kind) {
    const int64_t heads = call.op.kv_num_heads, size = rules.y.size;
    const Tensor* own = kind == 0 ? call.in.key : call.in.value;
    Part part =
        own != nullptr
            ? Heads(*own, 0, heads, size)
            : Heads(call.in.query, rules.y.heads + kind * heads, heads, size);
    const bool is_staged = IsStaged(call, rules, kind);
    part.target =
        is_staged ? plan.caches[kind].In(call.scratch) : Present(call, kind);
    part.to = plan.cache;
    part.past =
        DataOrNull<T>(kind == 0 ? call.in.past_key : call.in.past_value);
    if (!is_staged) part.free_rows = cuda::FreeRows::kZeros;
    return part;
  }

  // A bound on a sample's tokens that follows from shapes alone.
  static int64_t MostTokens(const Node& call, const GroupQueryRules& rules) {
    const Tensor* bias = call.in.attention_bias;
    if (rules.cache.is_prompt) return rules.cache.length;
    if (bias != nullptr && bias->shape()[3] != 1) return bias->shape()[3];
    return call.op.sliding_window_cache ? INT32_MAX : rules.capacity;
  }

  static cuda::CacheUpdate<T> UpdateOf(const Node& call,
                                       const GroupQueryRules& rules,
                                       const Plan& plan) {
    const auto& in = call.in;
    cuda::CacheUpdate<T> update = {
        .q = Heads(in.query, 0, rules.y.heads, rules.y.size),
        .k = CachePart(call, rules, plan, 0),
        .v = CachePart(call, rules, plan, 1),
        .rule = rules.cache,
        .counts = in.seqlens_k.data<int32_t>(),
        .counts_stride = 1,
        .extra_tokens = 1,
        .faults = cuda::FaultsOf(call),
        .bad_count = "a seqlens_k does not suit the new tokens and the past",
        .interleaved = call.op.rotary_interleaved,
        .positions = rules.positions,
        .cached = plan.cached.In(call.scratch)};
    update.rule.most_tokens = MostTokens(call, rules);
    if (ChangesQueries(call)) update.q.target = plan.queries.In(call.scratch);
    update.q.to = rules.y;
    update.q.gains = DataOrNull<T>(in.q_norm_weight);
    update.k.gains = DataOrNull<T>(in.k_norm_weight);
    update.q.epsilon = rules.q_epsilon;
    update.k.epsilon = rules.k_epsilon;
    if (call.op.do_rotary) {
      update.q.rotates = update.k.rotates = true;
      update.cosines = DataOrNull<T>(in.cos_cache);
      update.sines = DataOrNull<T>(in.sin_cache);
      update.rotary_rows = in.cos_cache->shape()[0];
      update.pairs = in.cos_cache->shape()[1];
    }
    return update;
  }
};

}  // namespace tenon::ops
