#include "frontend/passes/fuse_attention.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "frontend/ir/computed_reshape.h"
#include "frontend/passes/pattern.h"
#include "ops/fused/permuted_attention_op.h"
#include "ops/fused/permuted_mat_mul_op.h"
#include "ops/math/equal_op.h"
#include "ops/math/is_nan_op.h"
#include "ops/math/softmax_op.h"
#include "ops/math/where_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/shape/shape_range.h"
#include "ops/shape/unsqueeze_op.h"
#include "ops/tensor/expand_op.h"
#include "ops/tensor/gather_op.h"

namespace tenon::passes {
namespace {

using ops::PermutedAttentionOp;
using ops::PermutedMatMulOp;

Rule Attention() {
  const Pattern q = Any(), k = Any(), v = Any(), mask = Any();
  const Pattern scores = Is<PermutedMatMulOp>(q, k);
  const Pattern softmax = Is<ops::SoftmaxOp>(Either({scores, scores + mask}));
  // PyTorch writes this for a query from which every key is hidden.
  const Pattern guarded =
      Is<ops::WhereOp>(Is<ops::IsNaNOp>(softmax), 0.0, softmax);
  const Pattern result = Is<PermutedMatMulOp>(Either({softmax, guarded}), v);
  return {result, [=](const Match& match, Rewriter& rewriter) {
            const auto& first = match.op<PermutedMatMulOp>(scores);
            const auto& second = match.op<PermutedMatMulOp>(result);
            PermutedAttentionOp op = {.perm_q = first.perm_a,
                                      .perm_k = first.perm_b,
                                      .perm_v = second.perm_b,
                                      .perm_y = second.perm_y,
                                      .scale = first.alpha,
                                      .zero_nan = match.Has(guarded)};
            std::swap(op.perm_k.back(), op.perm_k[op.perm_k.size() - 2]);
            const size_t rank = second.perm_a.size();
            const auto fits = [&](const std::vector<int64_t>& perm) {
              return perm.size() == rank && perm.back() + 1 == std::ssize(perm);
            };
            if (rank > 4 || !fits(op.perm_q) || !fits(op.perm_k) ||
                !fits(op.perm_v) || !std::ranges::is_sorted(first.perm_y) ||
                !std::ranges::is_sorted(second.perm_a) || second.alpha != 1 ||
                match.op<ops::SoftmaxOp>(softmax).axis.In(rank) != rank - 1) {
              return kNoValue;
            }
            return rewriter.Emit(
                op, InputIds<PermutedAttentionOp>{.q = match[q],
                                                  .k = match[k],
                                                  .v = match[v],
                                                  .mask = match[mask]});
          }};
}

// Heads of shape [batch, heads, length, size], each of which is copied a few
// times.
struct RepeatedHeads {
  // Zero unless the shapes are known to be those of a repetition.
  int64_t Count(const Match& match) const {
    const std::optional<Dims>& from = match.fact(source).shape;
    const std::optional<Dims>& copies = match.fact(expanded).shape;
    if (!from || from->size() != 4 || !copies || copies->size() != 5 ||
        !(*copies)[2].is_number())
      return 0;
    const Dim batch = (*from)[0], heads = (*from)[1], length = (*from)[2],
              size = (*from)[3], count = (*copies)[2];
    const Fact& joined = match.fact(pattern);
    if (match.fact(spread).shape != Dims{batch, heads, 1, length, size} ||
        copies != Dims{batch, heads, count, length, size} || !joined.shape ||
        joined.rank() != 4)
      return 0;
    // A target of no heads copies `heads`, which is then 0 too. A length of 0
    // copies `count`, which succeeds only without a batch or without heads, and
    // there PermutedAttention asks nothing of the length.
    const bool repeats =
        joined.dims()[0] == batch && joined.dims()[3] == size &&
        ir::HasExtentUnlessZero(match.fact(target), joined, 1, heads * count) &&
        ir::HasExtentUnlessZero(match.fact(target), joined, 2, length);
    return repeats ? count.number() : 0;
  }

  Pattern source = Any();
  Pattern spread = Is<ops::UnsqueezeOp>(source);
  Pattern expanded = Is<ops::ExpandOp>(spread);
  Pattern target = Any();
  Pattern pattern = Is<ops::ReshapeOp>(expanded, target);
};

// For each axis of a Reshape, the extent that a 0 in its target stands for.
// Nothing unless those are numbers, and inference doubts the target for them.
std::optional<std::vector<int64_t>> CopiedExtents(const ir::Node& reshape,
                                                  const Rewriter& rewriter) {
  const std::optional<Dims>& from = rewriter.fact(reshape.inputs[0]).shape;
  const std::optional<Dims>& target = rewriter.fact(reshape.inputs[1]).elements;
  const std::optional<Dims>& to = rewriter.fact(reshape.outputs[0]).shape;
  if (!from || !target || !to || to == target || to->size() > from->size() ||
      reshape.op.As<ops::ReshapeOp>()->allowzero)
    return std::nullopt;
  std::vector<int64_t> copied(to->size());
  for (size_t i = 0; i < copied.size(); ++i) {
    if ((*to)[i] == (*target)[i]) continue;
    if (!(*target)[i].NeverNegative() || !(*from)[i].is_number())
      return std::nullopt;
    copied[i] = (*from)[i].number();
  }
  return copied;
}

// Some models cut their mask to the length of the repeated keys. That follows
// from the Reshape's target, so the copies need not be made for it.
Rule ShapeOfRepeatedHeads() {
  const Pattern heads = Any();
  const Pattern shape = Is<ops::ShapeOp>(heads);
  return {shape, [=](const Match& match, Rewriter& rewriter) {
            const ir::Node* reshape = match.producer(match[heads]);
            if (reshape == nullptr || !reshape->op.Is<ops::ReshapeOp>())
              return kNoValue;
            const ir::Node* expand = match.producer(reshape->inputs[0]);
            if (expand == nullptr || !expand->op.Is<ops::ExpandOp>())
              return kNoValue;
            const auto copied = CopiedExtents(*reshape, rewriter);
            if (!copied) return kNoValue;
            const ValueId target = reshape->inputs[1];
            const ValueId is_zero =
                rewriter.Emit(ops::EqualOp{}, {target, rewriter.Integers({0})});
            const ValueId extents = rewriter.Emit(
                ops::WhereOp{}, {is_zero, rewriter.Integers(*copied), target});
            Shape axes(copied->size());
            std::iota(axes.begin(), axes.end(), 0);
            const auto& op = match.op<ops::ShapeOp>(shape);
            const auto range = ops::ShapeRange(axes, op.start, op.end);
            return rewriter.Emit(
                ops::GatherOp{},
                {extents, rewriter.Integers({range.begin(), range.end()})});
          }};
}

Rule SharedHeads() {
  const RepeatedHeads k, v;
  const Pattern attention =
      Is<PermutedAttentionOp>(Any(), k.pattern, v.pattern);
  return {attention, [=](const Match& match, Rewriter& rewriter) {
            constexpr int64_t kMostRepeats = 1024;
            PermutedAttentionOp op = match.op<PermutedAttentionOp>(attention);
            const int64_t count = k.Count(match);
            if (count == 0 || count > kMostRepeats || count != v.Count(match) ||
                op.repeats != 1 || !std::ranges::is_sorted(op.perm_k) ||
                !std::ranges::is_sorted(op.perm_v)) {
              return kNoValue;
            }
            op.repeats = count;
            auto inputs =
                InputIds<PermutedAttentionOp>::Of(match.node(attention).inputs);
            inputs.k = match[k.source];
            inputs.v = match[v.source];
            return rewriter.Emit(op, inputs);
          }};
}

}  // namespace

Status FuseAttention(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context,
                    {ShapeOfRepeatedHeads(), Attention(), SharedHeads()});
}

}  // namespace tenon::passes
