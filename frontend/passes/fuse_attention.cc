#include "frontend/passes/fuse_attention.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "frontend/ir/computed_reshape.h"
#include "frontend/passes/constants.h"
#include "frontend/passes/merge_duplicates.h"
#include "frontend/passes/pattern.h"
#include "ops/attention/attention_op.h"
#include "ops/fused/permuted_attention_op.h"
#include "ops/fused/permuted_mat_mul_op.h"
#include "ops/math/add_op.h"
#include "ops/math/equal_op.h"
#include "ops/math/is_nan_op.h"
#include "ops/math/not_op.h"
#include "ops/math/softmax_op.h"
#include "ops/math/tanh_op.h"
#include "ops/math/where_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/shape/shape_range.h"
#include "ops/shape/squeeze_op.h"
#include "ops/shape/unsqueeze_op.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/expand_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/tile_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

using ops::PermutedAttentionOp;
using ops::PermutedMatMulOp;

using AttentionInputs = InputIds<PermutedAttentionOp>;
using Permutation = std::vector<int64_t>;

// `b` may be left out.
ValueId EmitSum(ValueId a, ValueId b, Rewriter& rewriter) {
  return b == kNoValue ? a : rewriter.Emit(ops::AddOp{}, {a, b});
}

// Swin's scores, whose batch holds the windows of each image in turn. They are
// viewed as [images, windows, heads, queries, keys] to add each window's mask,
// which some models do twice.
struct WindowedScores {
  explicit WindowedScores(const Pattern& scores)
      : flat(Either({scores, scores + bias})),
        view(Is<ops::ReshapeOp>(flat)),
        pattern(
            Is<ops::ReshapeOp>(Either({view + mask, view + mask + again}))) {}

  bool AreWindows(const Match& match) const {
    const Fact &from = match.fact(flat), &to = match.fact(view);
    if (!from.shape || from.rank() != 4 || !to.shape || to.rank() != 5 ||
        IsNarrowFloat(from.type.element) ||
        match.fact(pattern).shape != from.shape ||
        !std::ranges::equal(from.dims().slice(1), to.dims().slice(2)))
      return false;
    const Dims& dims = to.dims();
    const std::optional<Dims>& offsets =
        match.Has(bias) ? match.fact(bias).shape : Dims();
    const Dims each = {1, dims[1], 1, dims[3], dims[4]};
    return offsets && (offsets->size() < 4 || (*offsets)[0] == 1) &&
           match.fact(mask).shape == each &&
           (!match.Has(again) || match.fact(again).shape == each);
  }

  // For one image's windows.
  ValueId EmitMask(const Match& match, Rewriter& rewriter) const {
    const ValueId masks = rewriter.Emit(
        ops::SqueezeOp{},
        {EmitSum(match[mask], match[again], rewriter), rewriter.Integers({0})});
    return EmitSum(masks, match[bias], rewriter);
  }

  Pattern bias = Any(), mask = Any(), again = Any();
  Pattern flat, view, pattern;
};

// Scores to which a bias is added, of which a Where hides some, or both in
// either order.
struct MaskedScores {
  // The kernel is slow for the rows in which such a score has any weight.
  static constexpr double kHighestFill = -1000;

  explicit MaskedScores(const Pattern& scores)
      : chosen(Either({scores, scores + bias})),
        keeps(Is<ops::WhereOp>(condition, chosen, fill)),
        hides(Is<ops::WhereOp>(condition, fill, chosen)),
        pattern(Either({scores, keeps, hides, scores + bias,
                        Either({keeps, hides}) + late_bias})) {}

  // Sets the inputs that stand for the masks. Returns false if none can.
  bool Emit(const Match& match, Rewriter& rewriter, AttentionInputs& in) const {
    const bool is_late = match.Has(late_bias);
    in.mask = match[is_late ? late_bias : bias];
    if (!match.Has(condition)) return true;
    const std::optional<double> number = SoleNumber(match.fact(fill));
    if (!number || !(*number <= kHighestFill) || match.fact(fill).rank() != 0 ||
        (is_late && match.Has(bias)))
      return false;
    const ValueId flags = match[condition];
    if (in.mask == kNoValue) {
      in.allowed =
          match.Has(keeps) ? flags : rewriter.Emit(ops::NotOp{}, {flags});
      if (std::isfinite(*number)) in.fill = match[fill];
      return true;
    }
    const auto select = [&](ValueId kept, ValueId hidden) {
      if (match.Has(hides)) std::swap(kept, hidden);
      return rewriter.Emit(ops::WhereOp{}, {flags, kept, hidden});
    };
    const ValueId never =
        rewriter.Emit(ops::CastOp{.to = match.fact(fill).type.element},
                      {rewriter.Constant(Tensor::Scalar(-INFINITY))});
    in.fill = is_late ? rewriter.Emit(ops::AddOp{}, {match[fill], in.mask})
                      : select(never, match[fill]);
    in.mask = select(in.mask, never);
    return true;
  }

  Pattern bias = Any(), late_bias = Any(), condition = Any();
  Pattern fill = AnyConstant();
  Pattern chosen, keeps, hides, pattern;
};

// The product of Q and K, which may be limited to cap * tanh(product).
struct Scores {
  // Sets the scale and the soft cap. Returns false if they cannot be had.
  bool Read(const Match& match, PermutedAttentionOp& op) const {
    op.scale = match.op<PermutedMatMulOp>(product).alpha;
    if (!match.Has(cap)) return true;
    op.softcap = static_cast<float>(match.number(cap));
    op.scale *= op.softcap;
    return op.softcap >= 1 && op.softcap <= 0x1p10F &&
           match.fact(cap).type.element != ElementType::kFloat64;
  }

  Pattern q = Any(), k = Any(), cap = AnyNumber();
  Pattern product = Is<PermutedMatMulOp>(q, k);
  Pattern pattern = Either({product, Is<ops::TanhOp>(product) * cap});
};

// A position bias and then a mask, say. The kernel takes their sum. The
// results are left alone: a bias that is a product too, as for relative
// positions, would trade places with the scores without end.
Rule SumOfBiases(std::set<ValueId>& results) {
  const Scores scores;
  const Pattern first = Any(), second = Any(), third = Any();
  const Pattern two = scores.pattern + first + second;
  const Pattern softmax = Is<ops::SoftmaxOp>(Either({two, two + third}));
  return {softmax, [=, &results](const Match& match, Rewriter& rewriter) {
            // In 16 bits, the sum would be rounded where the scores are not.
            if (IsNarrowFloat(match.fact(softmax).type.element) ||
                results.contains(match[softmax]))
              return kNoValue;
            const ValueId bias =
                EmitSum(EmitSum(match[first], match[second], rewriter),
                        match[third], rewriter);
            const ValueId result =
                rewriter.Emit(match.node(softmax).op,
                              {EmitSum(match[scores.pattern], bias, rewriter)});
            results.insert(result);
            return result;
          }};
}

Permutation WithLastTwoSwapped(Permutation perm) {
  std::swap(perm.back(), perm[perm.size() - 2]);
  return perm;
}

bool KeepsLastAxis(const Permutation& perm) {
  return perm.back() + 1 == std::ssize(perm);
}

// The kernel reads and writes a head's elements side by side. Operands that lie
// otherwise, as in a channel-first image, are transposed.
ValueId EmitAttention(PermutedAttentionOp op, AttentionInputs in,
                      Rewriter& rewriter) {
  for (const auto& [value, perm] :
       {std::pair(&in.q, &op.perm_q), std::pair(&in.k, &op.perm_k),
        std::pair(&in.v, &op.perm_v)}) {
    if (KeepsLastAxis(*perm)) continue;
    *value = rewriter.Emit(ops::TransposeOp{*perm}, {*value});
    std::ranges::sort(*perm);
  }
  if (KeepsLastAxis(op.perm_y)) return rewriter.Emit(op, in);
  const ops::TransposeOp transpose = {op.perm_y};
  std::ranges::sort(op.perm_y);
  return rewriter.Emit(transpose, {rewriter.Emit(op, in)});
}

// Transposes cost more than they save unless the scores far outnumber the
// operands' elements. Extents that are not known are taken to be large.
bool IsWorthFusing(const PermutedAttentionOp& op, const Dims& scores) {
  const auto is_few = [](Dim extent) {
    return extent.is_number() && extent.number() < 256;
  };
  return (KeepsLastAxis(op.perm_q) && KeepsLastAxis(op.perm_k) &&
          KeepsLastAxis(op.perm_v) && KeepsLastAxis(op.perm_y)) ||
         std::ranges::none_of(scores.slice(scores.size() - 2), is_few);
}

// Reads the product of the weights and V, or else that of their transposes in
// the other order. Returns false if it does anything more to the weights.
bool ReadSecondProduct(const PermutedMatMulOp& product, bool is_transposed,
                       PermutedAttentionOp& op) {
  const size_t rank = product.perm_y.size();
  op.perm_v =
      is_transposed ? WithLastTwoSwapped(product.perm_a) : product.perm_b;
  op.perm_y = product.perm_y;
  if (is_transposed) {
    std::iter_swap(std::ranges::find(op.perm_y, rank - 2),
                   std::ranges::find(op.perm_y, rank - 1));
  }
  const Permutation of_weights =
      is_transposed ? WithLastTwoSwapped(product.perm_b) : product.perm_a;
  return product.alpha == 1 && of_weights.size() == rank &&
         std::ranges::is_sorted(of_weights);
}

Rule Attention(bool on_host, bool is_transposed) {
  const Scores scores;
  const Pattern v = Any();
  const MaskedScores masked(scores.pattern);
  const WindowedScores windowed(scores.pattern);
  const Pattern softmax = Is<ops::SoftmaxOp>(
      on_host ? Either({masked.pattern, windowed.pattern}) : masked.pattern);
  // PyTorch writes this for a query from which every key is hidden.
  const Pattern guarded =
      Is<ops::WhereOp>(Is<ops::IsNaNOp>(softmax), 0.0, softmax);
  const Pattern weights = Either({softmax, guarded});
  const Pattern result = is_transposed ? Is<PermutedMatMulOp>(v, weights)
                                       : Is<PermutedMatMulOp>(weights, v);
  return {
      result, [=](const Match& match, Rewriter& rewriter) {
        const auto& first = match.op<PermutedMatMulOp>(scores.product);
        PermutedAttentionOp op = {.perm_q = first.perm_a,
                                  .perm_k = WithLastTwoSwapped(first.perm_b),
                                  .zero_nan = match.Has(guarded)};
        if (!scores.Read(match, op) ||
            !ReadSecondProduct(match.op<PermutedMatMulOp>(result),
                               is_transposed, op))
          return kNoValue;
        const size_t rank = op.perm_y.size();
        if (rank > 4 || op.perm_q.size() != rank || op.perm_k.size() != rank ||
            op.perm_v.size() != rank || !std::ranges::is_sorted(first.perm_y) ||
            match.op<ops::SoftmaxOp>(softmax).axis.In(rank) != rank - 1 ||
            !IsWorthFusing(op, match.fact(softmax).dims()))
          return kNoValue;
        AttentionInputs in = {
            .q = match[scores.q], .k = match[scores.k], .v = match[v]};
        if (match.Has(windowed.pattern)) {
          if (!windowed.AreWindows(match)) return kNoValue;
          op.cyclic_mask = true;
          in.mask = windowed.EmitMask(match, rewriter);
        } else if (!masked.Emit(match, rewriter, in)) {
          return kNoValue;
        }
        if (in.fill != kNoValue && (op.zero_nan || op.softcap != 0 || !on_host))
          return kNoValue;
        return EmitAttention(op, in, rewriter);
      }};
}

// Heads of shape [batch, heads, length, size], each of which is copied a few
// times.
struct RepeatedHeads {
  static constexpr int64_t kMostRepeats = 1024;

  // Zero unless the shapes are known to be those of a repetition.
  int64_t Count(const Match& match, const Rewriter& rewriter) const {
    const std::optional<Dims>& from = match.fact(source).shape;
    const std::optional<Dims>& copies = match.fact(expanded).shape;
    if (!from || from->size() != 4 || !copies || copies->size() != 5 ||
        !(*copies)[2].is_number() || (*copies)[2].number() > kMostRepeats)
      return 0;
    const Dim batch = (*from)[0], heads = (*from)[1], length = (*from)[2],
              size = (*from)[3], count = (*copies)[2];
    const Fact& joined = match.fact(pattern);
    if (match.fact(spread).shape != Dims{batch, heads, 1, length, size} ||
        !joined.shape || joined.rank() != 4)
      return 0;
    if (copies != Dims{batch, heads, count, length, size})
      return RestatesCache(match, rewriter, count) ? count.number() : 0;
    // A target of no heads copies `heads`, which is then 0 too. A length of 0
    // copies `count`, which succeeds only without a batch or without heads, and
    // there PermutedAttention asks nothing of the length.
    const bool repeats =
        joined.dims()[0] == batch && joined.dims()[3] == size &&
        ir::HasExtentUnlessZero(match.fact(target), joined, 1, heads * count) &&
        ir::HasExtentUnlessZero(match.fact(target), joined, 2, length);
    return repeats ? count.number() : 0;
  }

  // Dynamo takes a KV cache's batch from the new tokens, and may take its
  // length from another layer's cache. Inference cannot tell that they are its
  // own.
  bool RestatesCache(const Match& match, const Rewriter& rewriter,
                     Dim count) const {
    const Dims& from = match.fact(source).dims();
    const std::optional<Dims>& stated = match.fact(extents).elements;
    const ir::Node* cache = match.producer(match[source]);
    if (!match.node(expanded).op.Is<ops::ExpandOp>() || !stated ||
        stated->size() != 5 || cache == nullptr ||
        !cache->op.Is<ops::ConcatOp>() ||
        cache->op.As<ops::ConcatOp>()->axis.In(4) != 2)
      return false;
    const Dim batch = (*stated)[0], length = (*stated)[3];
    const std::optional<Dims>& fresh =
        rewriter.fact(cache->inputs.back()).shape;
    return fresh && (*fresh)[0] == batch &&
           (length == from[2] || !length.is_number()) &&
           stated == Dims{batch, from[1], count, length, from[3]} &&
           match.fact(pattern).shape ==
               Dims{batch, from[1] * count, length, from[3]};
  }

  // The heads, each once. If the Expand restated their extents, a view checks
  // those.
  ValueId EmitHeads(const Match& match, Rewriter& rewriter) const {
    const Dims &from = match.fact(source).dims(),
               &copies = match.fact(expanded).dims();
    if (from[0] == copies[0] && from[2] == copies[3]) return match[source];
    const ValueId stated = rewriter.Emit(
        ops::GatherOp{}, {match[extents], rewriter.Integers({0, 1, 3, 4})});
    return rewriter.Emit(ops::ReshapeOp{.allowzero = true},
                         {match[source], stated});
  }

  Pattern source = Any();
  Pattern spread = Is<ops::UnsqueezeOp>(source);
  Pattern extents = Any();
  // repeat_interleave is exported with Tile.
  Pattern expanded = Either(
      {Is<ops::ExpandOp>(spread, extents), Is<ops::TileOp>(spread, extents)});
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

// The node's operator for keys and values of `count` times fewer heads. Nothing
// if it cannot take those.
std::optional<Op> SharingHeads(const ir::Node& node, int64_t count) {
  if (const auto* fused = node.op.As<PermutedAttentionOp>()) {
    if (fused->repeats != 1 || !std::ranges::is_sorted(fused->perm_k) ||
        !std::ranges::is_sorted(fused->perm_v))
      return std::nullopt;
    PermutedAttentionOp op = *fused;
    op.repeats = count;
    return op;
  }
  // A past or a present would still have the repeated heads.
  if (InputIds<ops::AttentionOp>::Of(node.inputs).past_key != kNoValue ||
      std::ranges::count(node.outputs, kNoValue) + 1 !=
          std::ssize(node.outputs))
    return std::nullopt;
  ops::AttentionOp op = *node.op.As<ops::AttentionOp>();
  op.kv_num_heads.reset();
  return op;
}

Rule SharedHeads() {
  const RepeatedHeads k, v;
  const Pattern attention =
      Either({Is<PermutedAttentionOp>(Any(), k.pattern, v.pattern),
              Is<ops::AttentionOp>(Any(), k.pattern, v.pattern)});
  return {attention, [=](const Match& match, Rewriter& rewriter) {
            const int64_t count = k.Count(match, rewriter);
            if (count == 0 || count != v.Count(match, rewriter))
              return kNoValue;
            const std::optional<Op> op =
                SharingHeads(match.node(attention), count);
            if (!op) return kNoValue;
            ValueIds inputs = match.node(attention).inputs;
            inputs[1] = k.EmitHeads(match, rewriter);
            inputs[2] = v.EmitHeads(match, rewriter);
            return rewriter.Emit(*op, inputs);
          }};
}

}  // namespace

Status FuseAttention(ir::Graph& graph, const PassContext& context) {
  const bool on_host = context.target.backend == ir::kHostBackend;
  std::set<ValueId> summed;
  TENON_TRY(
      ApplyRules(graph, context,
                 {ShapeOfRepeatedHeads(), SumOfBiases(summed),
                  Attention(on_host, /*is_transposed=*/false),
                  Attention(on_host, /*is_transposed=*/true), SharedHeads()}));
  // Layers often share both biases, and then share their sum.
  return summed.empty() ? Ok() : MergeDuplicates(graph, context);
}

}  // namespace tenon::passes
