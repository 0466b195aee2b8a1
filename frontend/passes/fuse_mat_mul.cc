#include "frontend/passes/fuse_mat_mul.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "frontend/ir/computed_reshape.h"
#include "frontend/passes/constants.h"
#include "frontend/passes/pattern.h"
#include "ops/core/permutation.h"
#include "ops/fused/permuted_mat_mul_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/math/mul_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

using ops::PermutedMatMulOp;
using Permutation = std::vector<int64_t>;

// A factor beyond these stays where it is: it may keep the product in range.
constexpr float kLeastFactor = 0x1p-10F;
constexpr float kGreatestFactor = 0x1p10F;

Permutation Unpermuted(size_t rank) {
  Permutation permutation(rank);
  std::iota(permutation.begin(), permutation.end(), 0);
  return permutation;
}

// Makes `target` be `first` and then `second`, provided that the contiguous
// axis stays among the last `reach`.
bool Compose(const Permutation& first, const Permutation& second, size_t reach,
             Permutation& target) {
  if (first.size() != second.size()) return false;
  const Shape both = ops::Permuted(Shape(first), Shape(second));
  target.assign(both.begin(), both.end());
  return std::ranges::count(both.slice(both.size() - reach),
                            std::ssize(both) - 1) > 0;
}

// A value times or over a number.
struct Scaled {
  explicit Scaled(const Pattern& value)
      : quotient(value / number), pattern(Either({value * number, quotient})) {}

  // Whether `alpha` could take the factor.
  bool FoldInto(const Match& match, float& alpha) const {
    const double factor = match.number(number);
    alpha = static_cast<float>(match.Has(quotient) ? alpha / factor
                                                   : alpha * factor);
    return std::abs(alpha) >= kLeastFactor &&
           std::abs(alpha) <= kGreatestFactor &&
           match.fact(number).type.element != ElementType::kFloat64;
  }

  Pattern number = AnyNumber();
  Pattern quotient;
  Pattern pattern;
};

// Formulas that are 0 in no run that succeeds: with `allowzero`, a Reshape
// refuses a 0 beside a -1.
std::vector<Dim> NonZeroExtents(const ir::Graph& graph) {
  std::vector<Dim> extents;
  for (const ir::NodeId id : graph.nodes()) {
    const ir::Node& node = graph.node(id);
    const auto* reshape = node.op.As<ops::ReshapeOp>();
    if (reshape == nullptr || !reshape->allowzero) continue;
    const std::optional<Dims>& target = graph.fact(node.inputs[1]).elements;
    if (!target || std::ranges::count(*target, Dim(-1)) == 0) continue;
    for (const Dim extent : *target) {
      if (!extent.is_number() && std::ranges::count(extents, extent) == 0)
        extents.push_back(extent);
    }
  }
  return extents;
}

// A view with the extents, but not the order, that a Transpose would give.
ValueId PermuteExtents(ValueId value, const Permutation& perm,
                       Rewriter& rewriter) {
  const ValueId extents = rewriter.Emit(
      ops::GatherOp{},
      {rewriter.Emit(ops::ShapeOp{}, {value}), rewriter.Integers(perm)});
  return rewriter.Emit(ops::ReshapeOp{.allowzero = true}, {value, extents});
}

// PyTorch transposes attention's keys between two Reshapes. The first merges
// the leading axes, and the second restores them.
struct TransposedStack {
  // The permutation that the three amount to, unless the source is empty.
  std::optional<Permutation> Swap(const Match& match) const {
    const Fact& from = match.fact(source);
    const Fact& stack = match.fact(merged);
    const Fact& to = match.fact(restored);
    if (!from.shape || from.rank() < 2 || !stack.shape || stack.rank() != 3 ||
        !to.shape || to.rank() != from.rank() ||
        match.op<ops::TransposeOp>(transpose).perm != Permutation{0, 2, 1})
      return std::nullopt;
    for (const size_t axis : {1, 2}) {
      if (!ir::HasExtentUnlessZero(match.fact(merged_target), stack, axis,
                                   from.dims()[from.rank() + axis - 3]))
        return std::nullopt;
    }
    Permutation perm = Unpermuted(from.rank());
    std::swap(perm[perm.size() - 2], perm.back());
    for (size_t axis = 0; axis < perm.size(); ++axis) {
      if (!ir::HasExtentUnlessZero(match.fact(restored_target), to, axis,
                                   from.dims()[perm[axis]]))
        return std::nullopt;
    }
    return perm;
  }

  // Whether an empty source may come out with other extents than `perm` gives.
  // That takes one 0 in the target to copy an extent of the stack, and another
  // to keep the result empty. A 0 beyond the stack's rank is refused.
  bool MayCopyExtent(const Match& match, const Permutation& perm,
                     const std::vector<Dim>& non_zero) const {
    int zeros = 0;
    bool is_known = true;
    for (size_t axis = 0; axis < std::min<size_t>(perm.size(), 3); ++axis) {
      const Dim extent = match.fact(source).dims()[perm[axis]];
      is_known &= match.fact(restored).dims()[axis] == extent;
      zeros += !(extent - 1).NeverNegative() &&
               std::ranges::count(non_zero, extent) == 0;
    }
    return !is_known && zeros > 1;
  }

  Pattern source = Any();
  Pattern merged_target = Any();
  Pattern merged = Is<ops::ReshapeOp>(source, merged_target);
  Pattern transpose = Is<ops::TransposeOp>(merged);
  Pattern restored_target = Any();
  Pattern restored = Is<ops::ReshapeOp>(transpose, restored_target);
};

Rule SkipMergedAxes(const std::vector<Dim>& non_zero) {
  const TransposedStack keys;
  return {keys.restored, [=](const Match& match, Rewriter& rewriter) {
            const std::optional<Permutation> perm = keys.Swap(match);
            if (!perm) return kNoValue;
            ValueId source = match[keys.source];
            if (keys.MayCopyExtent(match, *perm, non_zero)) {
              // Both Reshapes stay and see the same extents, but only as views.
              const ValueId restored = rewriter.Emit(
                  match.node(keys.restored).op,
                  {PermuteExtents(match[keys.merged], {0, 2, 1}, rewriter),
                   match[keys.restored_target]});
              source = PermuteExtents(restored, *perm, rewriter);
            }
            return rewriter.Emit(ops::TransposeOp{*perm}, {source});
          }};
}

Rule StateAxes() {
  const Pattern a = Any();
  const Pattern b = Any();
  const Pattern product = Is<ops::MatMulOp>(a, b);
  return {
      product, [=](const Match& match, Rewriter& rewriter) {
        const auto is_stack = [](const Fact& fact) {
          return IsFloat(fact.type.element) && fact.shape && fact.rank() >= 2;
        };
        if (!is_stack(match.fact(a)) || !is_stack(match.fact(b)) ||
            !is_stack(match.fact(product))) {
          return kNoValue;
        }
        return rewriter.Emit(
            PermutedMatMulOp{.perm_a = Unpermuted(match.fact(a).rank()),
                             .perm_b = Unpermuted(match.fact(b).rank()),
                             .perm_y = Unpermuted(match.fact(product).rank())},
            {match[a], match[b]});
      }};
}

Rule AbsorbBefore(size_t position) {
  const Pattern source = Any();
  const Pattern transpose = Is<ops::TransposeOp>(source);
  const Scaled scaled(source);
  const Pattern operand = Either({transpose, scaled.pattern});
  const Pattern product = position == 0 ? Is<PermutedMatMulOp>(operand)
                                        : Is<PermutedMatMulOp>(Any(), operand);
  return {product, [=](const Match& match, Rewriter& rewriter) {
            PermutedMatMulOp op = match.op<PermutedMatMulOp>(product);
            Permutation& perm = position == 0 ? op.perm_a : op.perm_b;
            const bool fits =
                match.Has(transpose)
                    ? Compose(match.op<ops::TransposeOp>(transpose).perm, perm,
                              2, perm)
                    : scaled.FoldInto(match, op.alpha);
            ValueIds inputs = match.node(product).inputs;
            inputs[position] = match[source];
            return fits ? rewriter.Emit(op, inputs) : kNoValue;
          }};
}

Rule AbsorbAfter() {
  const Pattern product = Is<PermutedMatMulOp>();
  const Pattern transpose = Is<ops::TransposeOp>(product);
  const Scaled scaled(product);
  return {
      Either({transpose, scaled.pattern}),
      [=](const Match& match, Rewriter& rewriter) {
        PermutedMatMulOp op = match.op<PermutedMatMulOp>(product);
        const bool fits =
            match.Has(transpose)
                ? Compose(op.perm_y, match.op<ops::TransposeOp>(transpose).perm,
                          1, op.perm_y)
                : scaled.FoldInto(match, op.alpha);
        return fits ? rewriter.Emit(op, match.node(product).inputs) : kNoValue;
      }};
}

// A constant factor for each matrix, such as Swin V2's temperature for each
// head, costs less on the queries than on their scores.
Rule ScaleSmallerOperand() {
  const Pattern a = Any(), b = Any(), factors = AnyConstant();
  const Pattern product = Is<PermutedMatMulOp>(a, b);
  return {product * factors, [=](const Match& match, Rewriter& rewriter) {
            const auto& op = match.op<PermutedMatMulOp>(product);
            const Tensor& given = *match.fact(factors).constant;
            const size_t rank = op.perm_a.size();
            if (given.type() != ElementType::kFloat32 || given.size() < 2 ||
                given.rank() < 3 || given.rank() > rank ||
                Product(given.shape().slice(given.rank() - 2)) != 1 ||
                op.perm_y != Unpermuted(rank) || !match.fact(a).shape ||
                !match.fact(product).shape)
              return kNoValue;
            const Dim depth = match.fact(a).dims()[op.perm_a.back()];
            const auto [least, greatest] = MagnitudesOf(given);
            if (!depth.is_number() ||
                IsNegative(match.fact(product).dims().back() - depth) ||
                !(least >= kLeastFactor && greatest <= kGreatestFactor))
              return kNoValue;
            Shape shape(rank - given.rank(), 1);
            shape.append(given.shape());
            const Shape order = ops::Inverse(op.perm_a);
            const ValueId aligned = rewriter.Emit(
                ops::TransposeOp{Permutation(order.begin(), order.end())},
                {Reshaped(rewriter, match[factors], shape)});
            return rewriter.Emit(
                op,
                {rewriter.Emit(ops::MulOp{}, {match[a], aligned}), match[b]});
          }};
}

}  // namespace

Status FuseMatMul(ir::Graph& graph, const PassContext& context) {
  // First everywhere, since layers share the Shape that reads one layer's keys.
  TENON_TRY(
      ApplyRules(graph, context, {SkipMergedAxes(NonZeroExtents(graph))}));
  return ApplyRules(graph, context,
                    {StateAxes(), AbsorbBefore(0), AbsorbBefore(1),
                     AbsorbAfter(), ScaleSmallerOperand()});
}

}  // namespace tenon::passes
