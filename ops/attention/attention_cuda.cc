#include "ops/attention/attention_op.h"
#include "ops/attention/attention_window.h"
#include "ops/attention/heads.h"
#include "ops/core/kernel.h"
#include "ops/cuda/attention.h"
#include "ops/cuda/copies.h"
#include "ops/cuda/stream.h"
#include "ops/shared/attention/masking.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {
namespace {

// The keys or the values: those of the past and then the new ones.
struct CudaKvCache {
  static Result<CudaKvCache> Plan(const Tensor* past, const Tensor& current,
                                  const Tensor* present, int64_t heads,
                                  ScratchLayout& scratch) {
    const auto own = HeadLayout::Of(current.shape(), heads);
    if (past == nullptr && present == nullptr) return CudaKvCache{own, own};
    const Shape whole = {own.batch, own.heads,
                         own.length + (past != nullptr ? past->shape()[2] : 0),
                         own.size};
    TENON_ASSIGN(const size_t bytes, CheckedBytes(current.type(), whole));
    return CudaKvCache{own, HeadLayout::Of(whole),
                       scratch.AddBytes(present == nullptr ? bytes : 0)};
  }

  // Fills the present, if it is wanted, and returns the array to read.
  Result<const std::byte*> Assemble(const Tensor* past, const Tensor& current,
                                    Tensor* present,
                                    const KernelCall& call) const {
    if (past == nullptr && present == nullptr) return current.raw();
    std::byte* const target =
        present != nullptr ? present->mutable_raw() : joined.In(call.scratch);
    const size_t size = SizeOf(current.type());
    const auto copy = [&](const Tensor& part, const HeadLayout& from,
                          int64_t first_token) {
      if (part.size() == 0) return Ok();
      return cuda::StridedCopy(
                 Shape{from.batch, from.heads, from.length, from.size},
                 Shape{from.per_sample, from.per_head, from.per_token, 1},
                 Shape{whole.per_sample, whole.per_head, whole.per_token, 1},
                 size)
          .Run(part.raw(), target + first_token * whole.size * size,
               call.stream);
    };
    if (past != nullptr)
      TENON_TRY(copy(*past, HeadLayout::Of(past->shape()), 0));
    TENON_TRY(copy(current, own, whole.length - own.length));
    return target;
  }

  HeadLayout own;
  HeadLayout whole;
  ScratchArray<std::byte> joined;  // In place of a present that is not wanted.
};

}  // namespace

template <typename T>
struct AttentionCuda {
  struct Plan {
    CudaKvCache keys;
    CudaKvCache values;
    AttentionShape shape;
    cuda::KeySplits splits;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<AttentionOp>& call) const {
    const int64_t heads = call.op.kv_num_heads.value_or(0);
    ScratchLayout scratch;
    TENON_ASSIGN(const CudaKvCache keys,
                 CudaKvCache::Plan(call.in.past_key, call.in.k,
                                   call.out.present_key, heads, scratch));
    TENON_ASSIGN(const CudaKvCache values,
                 CudaKvCache::Plan(call.in.past_value, call.in.v,
                                   call.out.present_value, heads, scratch));
    const int64_t q_heads = call.op.q_num_heads.value_or(0);
    const AttentionShape shape = {HeadLayout::Of(call.in.q.shape(), q_heads),
                                  keys.whole, values.whole,
                                  HeadLayout::Of(call.out.y.shape(), q_heads)};
    const auto splits = cuda::KeySplits::Plan(shape, call.stream, scratch);
    return Plan{keys, values, shape, splits, scratch.bytes()};
  }

  Status Run(const Call<AttentionOp>& call, const Plan& plan) const {
    const auto& in = call.in;
    TENON_ASSIGN(
        const std::byte* const k,
        plan.keys.Assemble(in.past_key, in.k, call.out.present_key, call));
    TENON_ASSIGN(const std::byte* const v,
                 plan.values.Assemble(in.past_value, in.v,
                                      call.out.present_value, call));
    cuda::Attention attention = {
        .shape = plan.shape,
        .type = kElementTypeOf<T>,
        .q = in.q.raw(),
        .k = k,
        .v = v,
        .v_type = in.v.type(),
        .y = call.out.y.mutable_raw(),
        .scale =
            call.op.scale ? *call.op.scale : DefaultScale(plan.keys.whole.size),
        .softcap = call.op.softcap,
        .mask = in.attn_mask,
        .window = KeyWindowOf(call),
        .faults = cuda::FaultsOf(call),
        .zero_rows = ZeroRows::kFullyMasked,
        .stage = static_cast<ScoreStage>(call.op.qk_matmul_output_mode),
        .splits = plan.splits,
        .scratch = call.scratch};
    if (in.nonpad_kv_seqlen != nullptr)
      attention.key_counts = in.nonpad_kv_seqlen->data<int64_t>();
    if (Tensor* scores = call.out.qk_matmul_output)
      attention.scores = scores->mutable_raw();
    return attention.Run(call.stream);
  }
};

}  // namespace tenon::ops
