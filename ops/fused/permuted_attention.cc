#include <utility>

#include "ops/core/mat_mul_shape.h"
#include "ops/core/relations.h"
#include "ops/fused/permute.h"
#include "ops/fused/permuted_attention_op.h"

namespace tenon::ops {
namespace {

Status CutToCount(const Fact& key_count, Dim& length) {
  const Dims count = key_count.Integers().value_or(Dims{Dim::Unknown()});
  if (count.size() != 1) return Invalid("key_count must be one number");
  if (IsNegative(count[0]) || IsNegative(length - count[0]))
    return Invalid("key_count is ", count[0], ", but there are ", length,
                   " keys");
  length = count[0];
  return Ok();
}

Status RepeatAlongBatch(Dim batch, Dim& period) {
  if (batch.is_number() && period.is_number() && batch != 0 &&
      (period == 0 || batch.number() % period.number() != 0))
    return Invalid("a mask for ", period, " cannot repeat along a batch of ",
                   batch);
  period = batch;
  return Ok();
}

// Returns `mask` or `allowed`, or null.
Result<const Fact*> CheckMasks(const Infer<PermutedAttentionOp>& node) {
  const auto& in = node.in;
  if (in.mask != nullptr && in.allowed != nullptr)
    return Invalid("mask cannot be given with allowed");
  const Fact* const mask = in.mask != nullptr ? in.mask : in.allowed;
  TENON_TRY(CheckRank("mask", mask, 0, in.q.rank()));
  if (node.op.cyclic_mask &&
      (mask == nullptr || mask->rank() != 4 || in.fill != nullptr))
    return Invalid("cyclic_mask needs a mask of rank 4, and no fill");
  if (in.fill == nullptr) return mask;
  if (mask == nullptr || node.op.zero_nan || node.op.softcap != 0)
    return Invalid(
        "fill needs a mask, and does not go with zero_nan or softcap");
  TENON_TRY(CheckBroadcastsTo(in.fill->dims(), mask->dims()).At("input fill"));
  return mask;
}

}  // namespace

Status InferPermutedAttention(const Infer<PermutedAttentionOp>& node) {
  const PermutedAttentionOp& op = node.op;
  const size_t rank = node.in.q.rank();
  TENON_TRY(CheckRank("K", &node.in.k, rank, rank));
  TENON_TRY(CheckRank("V", &node.in.v, rank, rank));
  TENON_ASSIGN(const Fact* mask, CheckMasks(node));
  TENON_ASSIGN(const Dims q, Permute(node.in.q.dims(), "perm_q", op.perm_q, 1));
  TENON_ASSIGN(Dims k, Permute(node.in.k.dims(), "perm_k", op.perm_k, 1));
  TENON_ASSIGN(Dims v, Permute(node.in.v.dims(), "perm_v", op.perm_v, 1));
  if (node.in.key_count != nullptr) {
    TENON_TRY(CutToCount(*node.in.key_count, k[rank - 2]));
    TENON_TRY(CutToCount(*node.in.key_count, v[rank - 2]));
  }
  if (op.repeats > 1) {
    if (rank < 3) return Invalid("operands of rank 2 have no heads to repeat");
    for (Dims* each : {&k, &v}) {
      (*each)[rank - 3] = (*each)[rank - 3] * op.repeats;
      // The Reshape that spells out a repetition may give another length for 0.
      // That is valid only if there is no matrix to read.
      if ((*each)[rank - 2] == 0 && Product(each->slice(0, rank - 2)) == 0)
        (*each)[rank - 2] = Dim::Unknown();
    }
  }
  std::swap(k[rank - 2], k[rank - 1]);
  TENON_ASSIGN(Dims scores, MatMulShape(q, k));
  if (mask != nullptr) {
    Dims covered = mask->dims();
    if (op.cyclic_mask) TENON_TRY(RepeatAlongBatch(scores[0], covered[0]));
    TENON_ASSIGN(scores, BroadcastShapes(scores, covered));
  }
  TENON_ASSIGN(const Dims y, MatMulShape(scores, v));
  TENON_ASSIGN(node.out.y.shape, Permute(y, "perm_y", op.perm_y, 1));
  return Ok();
}

double PermutedAttentionWork(const Sized<PermutedAttentionOp>& node) {
  const double queries =
      work::Size(&node.out.y) / work::Extent(&node.out.y, -1);
  const double keys =
      node.in.key_count != nullptr
          ? static_cast<double>(*node.in.key_count->data<int64_t>())
          : work::Extent(&node.in.v, node.op.perm_v.end()[-2]);
  return 2 * queries * keys *
         (work::Extent(&node.in.q, -1) + work::Extent(&node.in.v, -1));
}

}  // namespace tenon::ops
