#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include "ops/attention/cpu_history.h"
#include "ops/attention/heads.h"
#include "ops/contrib/multi_head_attention_op.h"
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
    History keys;
    History values;
    cpu::AttentionPlan<T> attention;
    // The padding, the attention bias and any causal bias as one. The shape is
    // empty if there is nothing to join.
    Shape mask_shape;
    ScratchArray<T> mask;
    size_t scratch_bytes;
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
    TENON_ASSIGN(plan.keys,
                 History::Plan({in.past_key, in.key, call.out.present_key},
                               heads, kElementTypeOf<T>, scratch));
    TENON_ASSIGN(plan.values, History::Plan({in.past_value, in.value,
                                             call.out.present_value},
                                            heads, kElementTypeOf<T>, scratch));
    const auto q = HeadLayout::Of(in.query.shape(), heads);
    TENON_ASSIGN(plan.attention,
                 cpu::AttentionPlan<T>::Create(
                     {q, plan.keys.layout(), plan.values.layout(),
                      HeadLayout::Of(call.out.output.shape(), heads)},
                     call.pool.threads(), scratch));
    const Tensor* padding = in.key_padding_mask;
    if (padding != nullptr || NeedsCausalBias(call)) {
      const Tensor* bias = in.attention_bias;
      const bool by_query =
          bias != nullptr || NeedsCausalBias(call) || padding->rank() == 3;
      plan.mask_shape = {q.batch, bias != nullptr ? bias->shape()[1] : 1,
                         by_query ? q.length : 1, plan.keys.layout().length};
      TENON_ASSIGN(plan.mask, scratch.Add<T>(plan.mask_shape));
    }
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Node& call, const Plan& plan) const {
    const auto assemble = [&](const History& history,
                              const History::Operands& operands) {
      return reinterpret_cast<const T*>(
          history.Assemble(operands, call.scratch, call.pool));
    };
    const float scale = call.op.scale;
    plan.attention.Run(
        {.q = Biased(call, plan, 0).template data<T>(),
         .k = assemble(plan.keys, {call.in.past_key, Biased(call, plan, 1),
                                   call.out.present_key}),
         .v = assemble(plan.values, {call.in.past_value, Biased(call, plan, 2),
                                     call.out.present_value}),
         .y = call.out.output.mutable_data<T>(),
         .scale = static_cast<T>(
             scale != 0 ? scale : DefaultScale(plan.keys.layout().size)),
         .mask = Mask(call, plan)},
        call.scratch, call.pool);
    return Ok();
  }

 private:
  static constexpr T kLowestBias = std::numeric_limits<T>::lowest();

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

  static bool IsPadding(const Tensor& mask, const Shape& scores, int64_t sample,
                        int64_t query, int64_t key) {
    const int32_t* data = mask.data<int32_t>();
    if (mask.rank() == 1)
      return key >= data[sample] ||
             (mask.shape()[0] > scores[0] && key < data[scores[0] + sample]);
    const int64_t row = mask.rank() == 2 ? sample : sample * scores[2] + query;
    return data[row * scores[3] + key] <= 0;
  }

  static int64_t PastLength(const Node& call) {
    return call.in.past_key != nullptr ? call.in.past_key->shape()[2] : 0;
  }

  // A single query is the last, which sees every key.
  static bool IsCausal(const Node& call) {
    return call.op.unidirectional && call.in.query.shape()[1] > 1;
  }

  // ONNX Runtime gives later keys a finite bias, in all rows but the last.
  // Skipping them is the same, unless the earlier keys may be hidden as deeply,
  // or the last query has later ones.
  static bool NeedsCausalBias(const Node& call) {
    const auto& in = call.in;
    return IsCausal(call) &&
           (in.attention_bias != nullptr ||
            (in.key_padding_mask != nullptr &&
             call.op.mask_filter_value <= kLowestBias) ||
            in.key.shape()[in.key.rank() - 2] > in.query.shape()[1]);
  }

  static void FillMaskRow(const Node& call, const Shape& shape,
                          const cpu::AttentionMask<T>& given, int64_t row,
                          T* sums) {
    const int64_t sample = row / shape[2] / shape[1];
    const int64_t query = row % shape[2];
    const int64_t offset =
        given.strides.Offset(sample, row / shape[2] % shape[1], query);
    const int64_t visible = NeedsCausalBias(call) && query + 1 < shape[2]
                                ? PastLength(call) + query + 1
                                : shape[3];
    const Tensor* padding = call.in.key_padding_mask;
    for (int64_t key = 0; key < shape[3]; ++key) {
      const bool is_padding =
          padding != nullptr && IsPadding(*padding, shape, sample, query, key);
      sums[key] = key >= visible ? kLowestBias
                  : is_padding   ? call.op.mask_filter_value
                                 : 0;
      if (given.bias != nullptr)
        sums[key] += given.bias[offset + (given.row_length == 1 ? 0 : key)];
    }
  }

  static cpu::AttentionMask<T> Mask(const Node& call, const Plan& plan) {
    cpu::AttentionMask<T> mask;
    if (IsCausal(call) && !NeedsCausalBias(call))
      mask.window = {.offset = PastLength(call), .right = 0};
    if (const Tensor* bias = call.in.attention_bias) {
      mask.bias = bias->data<T>();
      mask.strides = HeadStrides::Broadcasting(bias->shape());
      mask.row_length = bias->shape()[3];
    }
    const Shape& shape = plan.mask_shape;
    if (shape.empty()) return mask;

    T* const sums = plan.mask.In(call.scratch);
    call.pool.ForEachRange(shape[0] * shape[1] * shape[2], GrainFor(shape[3]),
                           [&](int64_t begin, int64_t end) {
                             for (int64_t row = begin; row < end; ++row)
                               FillMaskRow(call, shape, mask, row,
                                           sums + row * shape[3]);
                           });
    mask.bias = sums;
    mask.strides = HeadStrides::Broadcasting(shape);
    mask.row_length = shape[3];
    return mask;
  }
};

}  // namespace tenon::ops
