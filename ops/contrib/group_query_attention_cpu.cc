#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "ops/contrib/group_query_attention_op.h"
#include "ops/contrib/group_query_rules.h"
#include "ops/core/kernel.h"
#include "ops/cpu/attention/attention.h"
#include "ops/cpu/attention/rotate.h"
#include "ops/cpu/convert/half.h"
#include "ops/cpu/wide_loop.h"
#include "ops/shared/attention/kv_cache.h"
#include "ops/shared/attention/masking.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// Samples go one at a time, since each has a past of its own length. The
// arithmetic is in float32, and a KV cache of 16 bits is read as it is.
template <typename T>
class GroupQueryAttentionCpu {
 public:
  using Node = Call<GroupQueryAttentionOp>;

  // The attention of one sample to a cache of some length.
  struct Route {
    HeadLayout cache;  // Its length leaves out rows that no token can reach.
    cpu::AttentionPlan<float> attention;
  };

  struct Plan {
    Route direct;
    // For a step that overflows a sliding cache.
    Route staged;
    ScratchArray<float> queries;
    // Where such a step's keys and values lie, and those without a present.
    std::array<ScratchArray<T>, 2> caches;
    ScratchArray<float> vectors;  // kSpareVectors for each thread.
    ScratchArray<float> sinks;
    ScratchArray<float> scores;  // One sample's, if they are asked for.
    // One sample's, if T is not float.
    ScratchArray<float> bias;
    ScratchArray<float> output;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Node& call) const {
    const GroupQueryRules rules(call);
    HeadLayout q = rules.y;
    q.batch = 1;
    ScratchLayout scratch;
    const auto route = [&](int64_t rows) -> Result<Route> {
      auto cache = HeadLayout::Of({1, call.op.kv_num_heads, rows, q.size});
      cache.length = std::min(rows, rules.cache.most_tokens);
      TENON_ASSIGN(const auto attention,
                   cpu::AttentionPlan<float>::Create(
                       {q, cache, cache, q}, call.pool.threads(), scratch));
      return Route{cache, attention};
    };
    Plan plan = {};
    TENON_ASSIGN(plan.direct, route(rules.capacity));
    plan.staged = plan.direct;
    if (call.op.sliding_window_cache) {
      TENON_ASSIGN(plan.staged, route(rules.cache.room + rules.fresh));
    }
    for (int kind = 0; kind < 2; ++kind) {
      if (call.op.sliding_window_cache ||
          (Present(call, kind) == nullptr && rules.fresh > 0)) {
        TENON_ASSIGN(plan.caches[kind],
                     scratch.Add<T>({plan.staged.cache.per_sample}));
      }
    }
    TENON_ASSIGN(plan.queries, scratch.Add<float>({q.per_sample}));
    TENON_ASSIGN(plan.vectors, scratch.Add<float>({call.pool.threads(),
                                                   kSpareVectors, q.size}));
    TENON_ASSIGN(plan.sinks, scratch.Add<float>({q.heads}));
    if (call.out.output_qk != nullptr) {
      TENON_ASSIGN(plan.scores, scratch.Add<float>({q.heads, q.length,
                                                    plan.staged.cache.length}));
    }
    if constexpr (!kIsFloat) {
      TENON_ASSIGN(plan.bias, scratch.Add<float>({BiasPerSample(call)}));
      TENON_ASSIGN(plan.output, scratch.Add<float>({q.per_sample}));
    }
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Node& call, const Plan& plan) const {
    const GroupQueryRules rules(call);
    const CacheRule& rule = rules.cache;
    for (int64_t index = 0; index < rules.y.batch; ++index) {
      const int64_t tokens =
          int64_t{call.in.seqlens_k.data<int32_t>()[index]} + 1;
      if (!rule.Allows(tokens)) {
        return Invalid("a seqlens_k of ", tokens - 1, " does not suit ",
                       rule.length, " new tokens, a past of ", rule.room,
                       " and a total_sequence_length of ", rule.most_tokens);
      }
      TENON_TRY((Sample{call, rules, plan, index, rule.For(tokens)}.Run()));
    }
    return Ok();
  }

 private:
  static constexpr bool kIsFloat = std::is_same_v<T, float>;
  static constexpr int64_t kSpareVectors = 4;

  // That is `x` itself, or else a copy in `spare`.
  static const float* AsFloats(const T* x, int64_t count, float* spare) {
    if constexpr (kIsFloat) {
      return x;
    } else {
      cpu::Widen(x, spare, count);
      return spare;
    }
  }

  static const cpu::KvFormat<float>& CacheFormat() {
    if constexpr (kIsFloat) {
      return cpu::PlainKvFormat<float>();
    } else if constexpr (std::is_same_v<T, Float16>) {
      return cpu::Float16KvFormat();
    } else {
      return cpu::BFloat16KvFormat();
    }
  }

  static int64_t BiasPerSample(const Node& call) {
    const Tensor* bias = call.in.attention_bias;
    return bias != nullptr ? Product(bias->shape().slice(1)) : 0;
  }

  // `kind` is 0 for the keys and 1 for the values.
  static Tensor* Present(const Node& call, int kind) {
    return kind == 0 ? call.out.present_key : call.out.present_value;
  }

  struct Sample {
    Status Run() const {
      if (call.op.do_rotary) TENON_TRY(CheckPositions());
      PrefetchNewRows();
      if (JoinedRows(0, 0) != PastRows(0, 0) ||
          JoinedRows(1, 0) != PastRows(1, 0) || rules.cache.room == 0)
        ForEachCacheHead(&Sample::CarryOver);
      const int64_t length = rules.y.length,
                    grain = GrainFor(rules.y.per_token);
      call.pool.ForEach(CeilDiv(length, grain), [&](int64_t task, int thread) {
        PlaceTokens(task * grain, std::min((task + 1) * grain, length), thread);
      });
      Attend();
      if (call.out.output_qk != nullptr) ReportScores(*call.out.output_qk);
      if (overflows()) ForEachCacheHead(&Sample::Evict);
      return Ok();
    }

    void ForEachCacheHead(void (Sample::*visit)(int kind, int64_t head)
                              const) const {
      const int64_t heads = call.op.kv_num_heads;
      call.pool.ForEachRange(2 * heads, GrainFor(route().cache.per_head),
                             [&](int64_t begin, int64_t end) {
                               for (int64_t i = begin; i < end; ++i)
                                 (this->*visit)(i < heads ? 0 : 1, i % heads);
                             });
    }

    bool overflows() const { return step.kept + rules.fresh > rules.capacity; }
    const Route& route() const {
      return overflows() ? plan.staged : plan.direct;
    }

    int64_t Position(int64_t token) const {
      return rules.positions.At(rules.cache, step, index, token);
    }

    Status CheckPositions() const {
      const int64_t rows = call.in.cos_cache->shape()[0];
      for (int64_t token = 0; token < rules.y.length; ++token) {
        if (const int64_t row = Position(token); row < 0 || row >= rows)
          return Invalid("position ", row, " is out of range for caches of ",
                         rows, " rows");
      }
      return Ok();
    }

    // Each of these three is null where there is none.
    const T* PastRows(int kind, int64_t head) const {
      const Tensor* past = kind == 0 ? call.in.past_key : call.in.past_value;
      if (past == nullptr) return nullptr;
      return past->data<T>() +
             HeadLayout::Of(past->shape()).Offset(index, head, 0);
    }
    T* PresentRows(int kind, int64_t head) const {
      Tensor* const present = Present(call, kind);
      if (present == nullptr) return nullptr;
      return present->mutable_data<T>() +
             plan.direct.cache.Offset(index, head, 0);
    }
    // Where the past and the new rows are joined.
    T* JoinedRows(int kind, int64_t head) const {
      if (Present(call, kind) != nullptr && !overflows())
        return PresentRows(kind, head);
      if (rules.fresh == 0) return nullptr;
      return plan.caches[kind].In(call.scratch) +
             route().cache.Offset(0, head, 0);
    }

    // They are seldom in any cache, and so their misses overlap.
    void PrefetchNewRows() const {
      constexpr int64_t kLineElements = 64 / sizeof(T);
      const int64_t size = rules.y.size;
      for (int64_t head = 0; head < call.op.kv_num_heads; ++head) {
        for (int kind = 0; kind < 2 && rules.fresh > 0; ++kind) {
          const T* const row = JoinedRows(kind, head) + step.kept * size;
          for (int64_t i = 0; i < size; i += kLineElements)
            __builtin_prefetch(row + i, /*rw=*/1);
        }
      }
    }

    // One token's heads of one kind, and what is done to each.
    struct Heads {
      const T* source;
      int64_t count;
      const Tensor* gains;
      float epsilon;
      const cpu::Rotation<float>* rotation;
    };

    // Puts the queries in their scratch space, and new rows in the cache.
    void PlaceTokens(int64_t begin, int64_t end, int thread) const {
      const auto& in = call.in;
      const int64_t size = rules.y.size, kv_heads = call.op.kv_num_heads;
      float* const spare =
          plan.vectors.In(call.scratch) + thread * kSpareVectors * size;
      T* const caches[] = {JoinedRows(0, 0), JoinedRows(1, 0)};
      for (int64_t token = begin; token < end; ++token) {
        const auto row_of = [&](const Tensor& x) {
          return x.data<T>() + (index * rules.y.length + token) * x.shape()[2];
        };
        cpu::Rotation<float> angles = {};
        if (call.op.do_rotary) angles = RotationAt(token, spare + 3 * size);
        const auto* const rotation = call.op.do_rotary ? &angles : nullptr;
        const T* const q = row_of(in.query);
        Place({q, rules.y.heads, in.q_norm_weight, rules.q_epsilon, rotation},
              plan.queries.In(call.scratch) + token * rules.y.per_token, size,
              spare);
        if (rules.fresh == 0) continue;
        const T* const k = in.key ? row_of(*in.key) : q + rules.y.heads * size;
        const T* const v = in.value ? row_of(*in.value) : k + kv_heads * size;
        const int64_t row = (step.kept + token) * size;
        const int64_t stride = route().cache.per_head;
        Place({k, kv_heads, in.k_norm_weight, rules.k_epsilon, rotation},
              caches[0] + row, stride, spare);
        Place({v, kv_heads}, caches[1] + row, stride, spare);
      }
    }

    // `spare` has room for three vectors.
    template <typename Target>
    void Place(const Heads& heads, Target* target, int64_t stride,
               float* spare) const {
      const int64_t size = rules.y.size;
      const float* const gains =
          heads.gains != nullptr
              ? AsFloats(heads.gains->template data<T>(), size, spare + size)
              : nullptr;
      for (int64_t head = 0; head < heads.count; ++head, target += stride) {
        const float* x = AsFloats(heads.source + head * size, size, spare);
        if (gains != nullptr)
          x = Normalize(x, size, gains, heads.epsilon, spare);
        float* y = spare + 2 * size;
        if constexpr (std::is_same_v<Target, float>) y = target;
        if (heads.rotation != nullptr) {
          cpu::RunWide([&] { heads.rotation->Apply(x, size, y); });
        } else {
          std::copy_n(x, size, y);
        }
        if constexpr (!std::is_same_v<Target, float>)
          cpu::Narrow(y, target, size);
      }
    }

    // `y` may be `x`.
    static const float* Normalize(const float* x, int64_t size,
                                  const float* gains, float epsilon, float* y) {
      float squares = 0;
      for (int64_t i = 0; i < size; ++i) squares += x[i] * x[i];
      const float factor =
          1 / std::sqrt(squares / static_cast<float>(size) + epsilon);
      for (int64_t i = 0; i < size; ++i) y[i] = x[i] * factor * gains[i];
      return y;
    }

    cpu::Rotation<float> RotationAt(int64_t token, float* spare) const {
      const Tensor &cosines = *call.in.cos_cache, &sines = *call.in.sin_cache;
      const int64_t pairs = cosines.shape()[1];
      const int64_t row = Position(token) * pairs;
      return {AsFloats(cosines.data<T>() + row, pairs, spare),
              AsFloats(sines.data<T>() + row, pairs, spare + pairs), pairs,
              call.op.rotary_interleaved};
    }

    // Brings the past to where the new rows join it.
    void CarryOver(int kind, int64_t head) const {
      T* const start = JoinedRows(kind, head);
      if (start == nullptr) return;
      const T* const past = PastRows(kind, head);
      if (past != start) std::copy_n(past, step.kept * rules.y.size, start);
      if (start == PresentRows(kind, head))
        ClearFrom(step.kept + rules.fresh, kind, head);
    }

    void Evict(int kind, int64_t head) const {
      T* const present = PresentRows(kind, head);
      if (present == nullptr) return;
      const int64_t size = rules.y.size;
      const int64_t rows =
          std::min(step.kept + rules.fresh - step.evicted, rules.capacity);
      std::copy_n(JoinedRows(kind, head) + step.evicted * size, rows * size,
                  present);
      ClearFrom(rows, kind, head);
    }

    void ClearFrom(int64_t row, int kind, int64_t head) const {
      T* const present = PresentRows(kind, head);
      if (present == PastRows(kind, head) && rules.cache.room > 0) return;
      std::fill(present + row * rules.y.size,
                present + plan.direct.cache.per_head, T());
    }

    KeyWindow Window() const {
      KeyWindow window = rules.window;
      window.offset = step.position - step.dropped;
      return window;
    }

    cpu::AttentionMask<float> Mask() const {
      cpu::AttentionMask<float> mask = {
          .hiding_bias = std::numeric_limits<float>::lowest(),
          .window = Window(),
          .key_counts = &step.keys};
      if (const Tensor* bias = call.in.attention_bias) {
        const int64_t first = bias->shape()[3] == 1 ? 0 : step.dropped;
        mask.strides = HeadStrides::Broadcasting(bias->shape());
        mask.bias = AsFloats(bias->data<T>() + index * mask.strides.per_sample,
                             BiasPerSample(call), plan.bias.In(call.scratch)) +
                    first;
        mask.row_length = bias->shape()[3] - first;
      }
      return mask;
    }

    const float* Sinks() const {
      float* const spare = plan.sinks.In(call.scratch);
      if (const Tensor* sinks = call.in.head_sink)
        return AsFloats(sinks->data<T>(), rules.y.heads, spare);
      if (call.op.smooth_softmax != 1) return nullptr;
      std::fill_n(spare, rules.y.heads, 0);
      return spare;
    }

    void Attend() const {
      const auto rows = [&](int kind) -> const T* {
        const T* const joined = JoinedRows(kind, 0);
        return joined != nullptr ? joined : PastRows(kind, 0);
      };
      T* const output =
          call.out.output.mutable_data<T>() + index * rules.y.per_sample;
      float* y = plan.output.In(call.scratch);
      if constexpr (kIsFloat) y = output;
      route().attention.Run({.q = plan.queries.In(call.scratch),
                             .k = rows(0),
                             .v = rows(1),
                             .y = y,
                             .scale = static_cast<float>(rules.scale),
                             .softcap = rules.softcap,
                             .mask = Mask(),
                             .sinks = Sinks(),
                             .zero_rows = ZeroRows::kFullyMasked,
                             .scores = call.out.output_qk != nullptr
                                           ? plan.scores.In(call.scratch)
                                           : nullptr,
                             .stage = rules.stage,
                             .kv_format = &CacheFormat()},
                            call.scratch, call.pool);
      if constexpr (!kIsFloat) cpu::Narrow(y, output, rules.y.per_sample);
    }

    void ReportScores(Tensor& output) const {
      const int64_t rows = rules.y.heads * rules.y.length,
                    total = output.shape()[3];
      T* target = output.mutable_data<T>() + index * rows * total;
      std::fill_n(target, rows * total, T());
      for (int64_t row = 0; row < rows; ++row, target += total) {
        const KeyRange keys = Window().Visible(row % rules.y.length, step.keys);
        const float* const scores = plan.scores.In(call.scratch) +
                                    row * route().cache.length + keys.begin;
        if constexpr (kIsFloat) {
          std::copy_n(scores, keys.size(), target + step.dropped + keys.begin);
        } else {
          cpu::Narrow(scores, target + step.dropped + keys.begin, keys.size());
        }
      }
    }

    const Node& call;
    const GroupQueryRules& rules;
    const Plan& plan;
    int64_t index;
    CacheStep step;
  };
};

}  // namespace tenon::ops
