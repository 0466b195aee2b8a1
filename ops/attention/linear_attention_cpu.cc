#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "ops/attention/heads.h"
#include "ops/attention/linear_attention_op.h"
#include "ops/attention/linear_attention_shape.h"
#include "ops/core/kernel.h"
#include "ops/cpu/attention/vector_product.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// Each state goes through the tokens in order, and stays in its thread's cache.
template <typename T>
class LinearAttentionCpu {
 public:
  struct Plan : AttentionShape {
    // Two vectors of the keys' size and one of the values', for each thread.
    ScratchArray<T> vectors;
    int64_t thread_elements;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<LinearAttentionOp>& call) const {
    Plan plan = {LinearAttentionShape(call)};
    plan.thread_elements =
        RoundUp(2 * plan.k.size + plan.v.size, kAlignment / sizeof(T));
    ScratchLayout scratch;
    TENON_ASSIGN(plan.vectors,
                 scratch.Add<T>({call.pool.threads(), plan.thread_elements}));
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<LinearAttentionOp>& call, const Plan& plan) const {
    const int64_t size = plan.k.size * plan.v.size;
    const int64_t states = plan.v.batch * plan.v.heads;
    call.pool.ForEach(states, [&](int64_t index, int thread) {
      T* state = call.out.present_state.mutable_data<T>() + index * size;
      if (const Tensor* past = call.in.past_state) {
        std::copy_n(past->data<T>() + index * size, size, state);
      } else {
        std::fill_n(state, size, 0);
      }
      T* vectors =
          plan.vectors.In(call.scratch) + thread * plan.thread_elements;
      Token token = {index / plan.v.heads, index % plan.v.heads};
      for (; token.time < plan.k.length; ++token.time) {
        Write(call, plan, token, state, vectors);
        Read(call, plan, token, state);
        if (Tensor* trajectory = call.out.states) {
          const int64_t step = token.sample * plan.v.length + token.time;
          std::copy_n(state, size,
                      trajectory->mutable_data<T>() +
                          (step * plan.v.heads + token.head) * size);
        }
      }
    });
    return Ok();
  }

 private:
  struct Token {
    const T* In(const Tensor& tensor, const HeadStrides& strides) const {
      return tensor.data<T>() + strides.Offset(sample, head, time);
    }

    int64_t sample;
    int64_t head;  // Of the values.
    int64_t time = 0;
  };

  // What multiplies each row of the state.
  static void Retention(const Call<LinearAttentionOp>& call, const Plan& plan,
                        const Token& token, T* factors) {
    const Tensor* decay = call.in.decay;
    if (decay == nullptr) {
      std::fill_n(factors, plan.k.size, 1);
      return;
    }
    const auto layout = HeadLayout::Of(decay->shape(), plan.v.heads);
    const T* logarithms = token.In(*decay, layout);
    if (layout.size == 1) {
      std::fill_n(factors, plan.k.size, std::exp(*logarithms));
    } else {
      cpu::Exp({logarithms, factors, plan.k.size, call.pool});
    }
  }

  static void Write(const Call<LinearAttentionOp>& call, const Plan& plan,
                    const Token& token, T* state, T* vectors) {
    const int64_t rows = plan.k.size;
    const int64_t columns = plan.v.size;
    const T* key =
        call.in.key.data<T>() +
        plan.k.Offset(token.sample, token.head / (plan.v.heads / plan.k.heads),
                      token.time);
    const T* value = token.In(call.in.value, plan.v);
    T* factors = vectors;
    Retention(call, plan, token, factors);

    if (const Tensor* beta = call.in.beta) {
      // Decaying the key rather than the state spares a pass over the state.
      T* decayed_key = factors + rows;
      T* correction = decayed_key + rows;
      for (int64_t i = 0; i < rows; ++i) decayed_key[i] = factors[i] * key[i];
      cpu::CombineRows({state, rows, columns, columns}, decayed_key, 1,
                       correction);
      const int64_t rates = beta->shape()[2];
      const T rate =
          *token.In(*beta, {plan.k.length * rates, rates == 1 ? 0 : 1, rates});
      for (int64_t j = 0; j < columns; ++j) {
        correction[j] = rate * (value[j] - correction[j]);
      }
      value = correction;
    }
    cpu::UpdateRows({state, rows, columns, columns}, factors, key, value);
  }

  static void Read(const Call<LinearAttentionOp>& call, const Plan& plan,
                   const Token& token, const T* state) {
    const T scale =
        call.op.scale != 0 ? call.op.scale : DefaultScale(plan.k.size);
    const int64_t group_size = plan.y.heads / plan.v.heads;
    const int64_t repeats = plan.y.heads / plan.q.heads;
    for (int64_t i = 0; i < group_size; ++i) {
      const int64_t head = token.head * group_size + i;
      cpu::CombineRows(
          {state, plan.k.size, plan.v.size, plan.v.size},
          call.in.query.data<T>() +
              plan.q.Offset(token.sample, head / repeats, token.time),
          scale,
          call.out.output.mutable_data<T>() +
              plan.y.Offset(token.sample, head, token.time));
    }
  }
};

}  // namespace tenon::ops
