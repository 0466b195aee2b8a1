#include "frontend/passes/fuse_mat_mul.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "frontend/passes/pattern.h"
#include "ops/fused/permuted_mat_mul_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/permutation.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

using ops::PermutedMatMulOp;
using Permutation = std::vector<int64_t>;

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

  // Whether `alpha` could take the factor. An extreme one may be what keeps the
  // product in range.
  bool FoldInto(const Match& match, float& alpha) const {
    const double factor = match.number(number);
    alpha = static_cast<float>(match.Has(quotient) ? alpha / factor
                                                   : alpha * factor);
    return std::abs(alpha) >= 0x1p-10F && std::abs(alpha) <= 0x1p10F &&
           match.fact(number).type.element != ElementType::kFloat64;
  }

  Pattern number = AnyNumber();
  Pattern quotient;
  Pattern pattern;
};

// PyTorch transposes attention's keys between two Reshapes. The first merges
// the leading axes, and the second restores them.
Rule SkipMergedAxes() {
  const Pattern source = Any();
  const Pattern merged = Is<ops::ReshapeOp>(source);
  const Pattern transpose = Is<ops::TransposeOp>(merged);
  const Pattern restored = Is<ops::ReshapeOp>(transpose);
  return {
      restored, [=](const Match& match, Rewriter& rewriter) {
        const std::optional<Dims>& from = match.fact(source).shape;
        const std::optional<Dims>& stack = match.fact(merged).shape;
        if (!from || from->size() < 2 || !stack || stack->size() != 3 ||
            match.op<ops::TransposeOp>(transpose).perm != Permutation{0, 2, 1})
          return kNoValue;
        const size_t last = from->size() - 1;
        Permutation perm = Unpermuted(from->size());
        Dims swapped = *from;
        std::swap(perm[last - 1], perm[last]);
        std::swap(swapped[last - 1], swapped[last]);
        const bool keeps_matrices =
            (*stack)[1] == (*from)[last - 1] && (*stack)[2] == (*from)[last];
        return keeps_matrices && match.fact(restored).shape == swapped
                   ? rewriter.Emit(ops::TransposeOp{perm}, {match[source]})
                   : kNoValue;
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

}  // namespace

Status FuseMatMul(ir::Graph& graph, const Context& context) {
  // First everywhere, since layers share the Shape that reads one layer's keys.
  TENON_TRY(ApplyRules(graph, context, {SkipMergedAxes()}));
  return ApplyRules(
      graph, context,
      {StateAxes(), AbsorbBefore(0), AbsorbBefore(1), AbsorbAfter()});
}

}  // namespace tenon::passes
