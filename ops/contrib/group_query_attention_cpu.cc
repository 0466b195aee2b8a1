#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "ops/attention/heads.h"
#include "ops/contrib/group_query_attention_op.h"
#include "ops/core/kernel.h"
#include "ops/cpu/attention/attention.h"
#include "ops/cpu/attention/rotate.h"
#include "ops/shared/attention/masking.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// Samples go one at a time, since each has a past of its own length.
template <typename T>
class GroupQueryAttentionCpu {
 public:
  using Node = Call<GroupQueryAttentionOp>;

  struct Plan {
    AttentionShape shape;  // Of one sample.
    cpu::AttentionPlan<T> attention;
    ScratchArray<T> queries;
    ScratchArray<T> zero_sinks;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Node& call) const {
    auto q = HeadLayout::Of(call.out.output.shape(), call.op.num_heads);
    auto cache = HeadLayout::Of(call.out.present_key.shape());
    q.batch = cache.batch = 1;
    ScratchLayout scratch;
    Plan plan = {.shape = {q, cache, cache, q}};
    TENON_ASSIGN(plan.attention, cpu::AttentionPlan<T>::Create(
                                     plan.shape, call.pool.threads(), scratch));
    TENON_ASSIGN(plan.queries, scratch.Add<T>({q.per_sample}));
    TENON_ASSIGN(plan.zero_sinks, scratch.Add<T>({q.heads}));
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Node& call, const Plan& plan) const {
    for (int64_t index = 0; index < call.in.query.shape()[0]; ++index) {
      TENON_ASSIGN(const Sample sample, SampleAt(call, index));
      if (call.op.do_rotary) TENON_TRY(CheckPositions(call, sample));
      Arrange(call, plan, sample);
      Attend(call, plan, sample);
    }
    return Ok();
  }

 private:
  struct Sample {
    int64_t index;
    int64_t past;
    int64_t tokens;  // With the new ones, and without padding.
  };

  static bool IsPrompt(const Node& call) {
    return *call.in.total_sequence_length.data<int32_t>() ==
           call.in.query.shape()[1];
  }

  static Result<Sample> SampleAt(const Node& call, int64_t index) {
    const int64_t length = call.in.query.shape()[1];
    const int64_t total = *call.in.total_sequence_length.data<int32_t>();
    const int64_t tokens =
        int64_t{call.in.seqlens_k.data<int32_t>()[index]} + 1;
    const int64_t past = IsPrompt(call) ? 0 : tokens - length;
    const int64_t room =
        call.in.past_key != nullptr ? call.in.past_key->shape()[2] : 0;
    if (tokens < std::min<int64_t>(length, 1) || tokens > total || past < 0 ||
        past > room) {
      return Invalid("a seqlens_k of ", tokens - 1, " does not suit ", length,
                     " new tokens, a past of ", room,
                     " and a total_sequence_length of ", total);
    }
    return Sample{index, past, tokens};
  }

  static int64_t Position(const Node& call, const Sample& sample,
                          int64_t token) {
    const Tensor* given = call.in.position_ids;
    if (given == nullptr) return sample.past + token;
    const int64_t* positions = given->data<int64_t>();
    // CheckPositions has refused the first token before this could overflow.
    if (IsPrompt(call)) return positions[0] + token;
    return positions[sample.index * given->shape()[1] + token];
  }

  static Status CheckPositions(const Node& call, const Sample& sample) {
    const int64_t rows = call.in.cos_cache->shape()[0];
    for (int64_t token = 0; token < call.in.query.shape()[1]; ++token) {
      const int64_t position = Position(call, sample, token);
      if (position < 0 || position >= rows)
        return Invalid("position ", position, " is out of range for caches of ",
                       rows, " rows");
    }
    return Ok();
  }

  // Copies one head's new vectors, from `column` on in `source`.
  static void CopyHead(const Node& call, const Sample& sample,
                       const Tensor& source, int64_t column, bool turns,
                       T* target, int64_t stride) {
    const int64_t length = source.shape()[1];
    const int64_t size = call.out.present_key.shape()[3];
    for (int64_t token = 0; token < length; ++token, target += stride) {
      const T* x = source.data<T>() +
                   (sample.index * length + token) * source.shape()[2] + column;
      if (!turns) {
        std::copy_n(x, size, target);
        continue;
      }
      const int64_t pairs = call.in.cos_cache->shape()[1];
      const int64_t row = Position(call, sample, token) * pairs;
      cpu::Rotation<T>{call.in.cos_cache->data<T>() + row,
                       call.in.sin_cache->data<T>() + row, pairs,
                       call.op.rotary_interleaved}
          .Apply(x, size, target);
    }
  }

  // Fills the queries in scratch space, and the sample's part of both caches.
  static void Arrange(const Node& call, const Plan& plan,
                      const Sample& sample) {
    const auto& in = call.in;
    const HeadLayout& q = plan.shape.q;
    const HeadLayout& cache = plan.shape.k;
    call.pool.ForEachRange(
        q.heads + 2 * cache.heads, GrainFor(cache.per_head),
        [&](int64_t begin, int64_t end) {
          // Heads count as they do in a query that holds all three kinds.
          for (int64_t index = begin; index < end; ++index) {
            if (index < q.heads) {
              CopyHead(
                  call, sample, in.query, index * q.size, call.op.do_rotary,
                  plan.queries.In(call.scratch) + index * q.size, q.per_token);
              continue;
            }
            const bool is_key = index < q.heads + cache.heads;
            const int64_t head = (index - q.heads) % cache.heads;
            T* const start =
                (is_key ? call.out.present_key : call.out.present_value)
                    .template mutable_data<T>() +
                cache.Offset(sample.index, head, 0);
            T* const fresh = start + sample.past * q.size;
            const Tensor* past = is_key ? in.past_key : in.past_value;
            const T* const old =
                past != nullptr
                    ? past->data<T>() + HeadLayout::Of(past->shape())
                                            .Offset(sample.index, head, 0)
                    : start;
            if (old != start) std::copy_n(old, fresh - start, start);
            const Tensor* own = is_key ? in.key : in.value;
            CopyHead(call, sample, own != nullptr ? *own : in.query,
                     (own != nullptr ? head : index) * q.size,
                     is_key && call.op.do_rotary, fresh, q.size);
            if (past == nullptr || old != start)
              std::fill(fresh + q.length * q.size, start + cache.per_head, 0);
          }
        });
  }

  static void Attend(const Node& call, const Plan& plan, const Sample& sample) {
    const auto& op = call.op;
    const int64_t cached = sample.index * plan.shape.k.per_sample;
    cpu::AttentionOperands<T> operands = {
        .q = plan.queries.In(call.scratch),
        .k = call.out.present_key.data<T>() + cached,
        .v = call.out.present_value.data<T>() + cached,
        .y = call.out.output.mutable_data<T>() +
             sample.index * plan.shape.y.per_sample,
        .scale = static_cast<T>(
            op.scale != 0 ? op.scale : DefaultScale(plan.shape.q.size)),
        .softcap = std::max(op.softcap, 0.0F),
        .mask = {.hiding_bias = std::numeric_limits<T>::lowest(),
                 .window = {.offset = sample.past, .right = 0},
                 .key_counts = &sample.tokens},
        .zero_rows = ZeroRows::kFullyMasked};
    // This size counts the query's own key.
    if (op.local_window_size >= 0) {
      operands.mask.window.left =
          std::min(op.local_window_size, KeyWindow::kUnbounded) - 1;
    }
    if (const Tensor* bias = call.in.attention_bias) {
      operands.mask.strides = HeadStrides::Broadcasting(bias->shape());
      operands.mask.bias =
          bias->data<T>() + sample.index * operands.mask.strides.per_sample;
      operands.mask.row_length = bias->shape()[3];
    }
    if (call.in.head_sink != nullptr) {
      operands.sinks = call.in.head_sink->data<T>();
    } else if (op.smooth_softmax == 1) {
      operands.sinks = plan.zero_sinks.In(call.scratch);
      std::fill_n(plan.zero_sinks.In(call.scratch), op.num_heads, 0);
    }
    plan.attention.Run(operands, call.scratch, call.pool);
  }
};

}  // namespace tenon::ops
