#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "ops/attention/flex_attention_op.h"
#include "ops/attention/heads.h"
#include "ops/core/kernel.h"
#include "ops/cpu/attention/attention.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/cpu/normalize/softmax.h"
#include "ops/shared/gemm_shape.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

namespace {

// A modifier sees all the scores at once. Without one, this is plain attention.
template <typename T>
class FlexAttentionKernel {
 public:
  struct Plan {
    std::optional<cpu::AttentionPlan<T>> plain;
    Shape score_shape;
    cpu::GemmPlan<T> score;
    cpu::GemmPlan<T> combine;
    ScratchArray<T> scores;
    // The scores in softmax_precision, if that is not T.
    std::optional<ScratchArray<std::byte>> converted;
    ScratchArray<std::byte> product_scratch;
    // Q, K, V and Y as T, if they are narrower.
    std::vector<ScratchArray<T>> widened;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<FlexAttentionOp>& call) const {
    const AttentionShape shape = {
        HeadLayout::Of(call.in.q.shape()), HeadLayout::Of(call.in.k.shape()),
        HeadLayout::Of(call.in.v.shape()), HeadLayout::Of(call.out.y.shape())};
    Plan plan = {};
    ScratchLayout scratch;
    if (call.op.score_mod || call.op.prob_mod) {
      TENON_TRY(PlanProducts(call, shape, plan, scratch));
    } else {
      TENON_ASSIGN(plan.plain, cpu::AttentionPlan<T>::Create(
                                   shape, call.pool.threads(), scratch));
    }
    if (call.in.q.type() != kType) {
      const Tensor& y = call.out.y;
      for (const Tensor* each : {&call.in.q, &call.in.k, &call.in.v, &y}) {
        TENON_ASSIGN(plan.widened.emplace_back(),
                     scratch.Add<T>(each->shape()));
      }
    }
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<FlexAttentionOp>& call, const Plan& plan) const {
    Tensor& y = call.out.y;
    if (plan.widened.empty()) {
      return Attend(call, plan, call.in.q.data<T>(), call.in.k.data<T>(),
                    call.in.v.data<T>(), y.mutable_data<T>());
    }
    const auto widen = [&](const Tensor& input, size_t position) {
      T* wide = plan.widened[position].In(call.scratch);
      cpu::Convert(input.type(), input.raw(), kType, wide, input.size(), {},
                   call.pool);
      return wide;
    };
    T* wide_y = plan.widened.back().In(call.scratch);
    TENON_TRY(Attend(call, plan, widen(call.in.q, 0), widen(call.in.k, 1),
                     widen(call.in.v, 2), wide_y));
    cpu::Convert(kType, wide_y, y.type(), y.mutable_raw(), y.size(), {},
                 call.pool);
    return Ok();
  }

 private:
  static constexpr ElementType kType = kElementTypeOf<T>;

  static Status Attend(const Call<FlexAttentionOp>& call, const Plan& plan,
                       const T* q, const T* k, const T* v, T* y) {
    const T scale =
        call.op.scale ? *call.op.scale : DefaultScale(call.in.q.shape()[3]);
    if (plan.plain) {
      plan.plain->Run({q, k, v, y, scale}, call.scratch, call.pool);
      return Ok();
    }

    T* scores = plan.scores.In(call.scratch);
    std::byte* scratch = plan.product_scratch.In(call.scratch);
    plan.score.Run({.a = q, .b = k, .c = scores, .alpha = scale}, scratch,
                   call.pool);
    TENON_TRY(Modify(call, plan, call.op.score_mod).At("score_mod"));
    cpu::Softmax(SplitAt(plan.score_shape, 3), scores, scores, call.pool);
    TENON_TRY(Modify(call, plan, call.op.prob_mod).At("prob_mod"));
    plan.combine.Run({.a = scores, .b = v, .c = y}, scratch, call.pool);
    return Ok();
  }

  static Status PlanProducts(const Call<FlexAttentionOp>& call,
                             const AttentionShape& shape, Plan& plan,
                             ScratchLayout& scratch) {
    const HeadLayout& q = shape.q;
    const HeadLayout& k = shape.k;
    plan.score_shape = {q.batch, q.heads, q.length, k.length};
    TENON_ASSIGN(plan.scores, scratch.Add<T>(plan.score_shape));
    if (const ElementType type = call.op.softmax_precision.value_or(kType);
        type != kType) {
      plan.converted =
          scratch.AddBytes(Product(plan.score_shape) * SizeOf(type));
    }

    // The heads that share a head of K lie together, as one tall matrix.
    const auto grouped = [&](int64_t columns) {
      return StridedShape(
          {k.batch, k.heads, q.heads / k.heads * q.length, columns});
    };
    const StridedShape transposed_keys(call.in.k.shape(), Shape{0, 1, 3, 2});
    plan.score = {
        BatchedProduct(grouped(q.size), transposed_keys, grouped(k.length)),
        call.pool.threads()};
    plan.combine = {
        BatchedProduct(grouped(k.length), StridedShape(call.in.v.shape()),
                       grouped(shape.v.size)),
        call.pool.threads()};
    plan.product_scratch = scratch.AddBytes(
        std::max(plan.score.scratch_bytes(), plan.combine.scratch_bytes()));
    return Ok();
  }

  static Status Modify(const Call<FlexAttentionOp>& call, const Plan& plan,
                       std::optional<Body> modifier) {
    if (!modifier) return Ok();
    T* scores = plan.scores.In(call.scratch);
    const int64_t count = Product(plan.score_shape);
    const ElementType type = call.op.softmax_precision.value_or(kType);
    void* given = scores;
    if (plan.converted) {
      given = plan.converted->In(call.scratch);
      cpu::Convert(kType, scores, type, given, count, {}, call.pool);
    }

    const Value input = Tensor::Borrow(type, plan.score_shape, given);
    std::vector<Value> outputs;
    TENON_TRY(call.services.RunBody(*modifier, {&input, 1}, outputs));
    const Tensor& result = outputs[0].tensor();
    if (result.shape() != plan.score_shape) {
      return Invalid("it must keep the shape ", plan.score_shape,
                     ", but gives ", result.shape());
    }
    // A body may pass its input on.
    if (result.raw() != static_cast<void*>(scores)) {
      cpu::Convert(type, result.raw(), kType, scores, count, {}, call.pool);
    }
    return Ok();
  }
};

}  // namespace

// A pass cannot move bodies to a new node, so the kernel widens for itself.
template <typename T>
using FlexAttentionCpu = FlexAttentionKernel<
    std::conditional_t<std::is_same_v<T, double>, double, float>>;

}  // namespace tenon::ops
