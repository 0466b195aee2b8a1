#include "frontend/passes/fuse_attention.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "frontend/passes/pattern.h"
#include "ops/fused/permuted_attention_op.h"
#include "ops/fused/permuted_mat_mul_op.h"
#include "ops/math/is_nan_op.h"
#include "ops/math/softmax_op.h"
#include "ops/math/where_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/unsqueeze_op.h"
#include "ops/tensor/expand_op.h"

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
            return rewriter.Emit(op,
                                 {match[q], match[k], match[v], match[mask]});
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
    const bool repeats =
        match.fact(spread).shape == Dims{batch, heads, 1, length, size} &&
        copies == Dims{batch, heads, count, length, size} &&
        match.fact(pattern).shape == Dims{batch, heads * count, length, size};
    return repeats ? count.number() : 0;
  }

  Pattern source = Any();
  Pattern spread = Is<ops::UnsqueezeOp>(source);
  Pattern expanded = Is<ops::ExpandOp>(spread);
  Pattern pattern = Is<ops::ReshapeOp>(expanded);
};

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
            ValueIds inputs = match.node(attention).inputs;
            inputs[1] = match[k.source];
            inputs[2] = match[v.source];
            return rewriter.Emit(op, inputs);
          }};
}

}  // namespace

Status FuseAttention(ir::Graph& graph, const Context& context) {
  return ApplyRules(graph, context, {Attention(), SharedHeads()});
}

}  // namespace tenon::passes
