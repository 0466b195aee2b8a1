#include "frontend/passes/fuse_layer_norm.h"

#include <algorithm>
#include <optional>

#include "frontend/passes/pattern.h"
#include "ops/math/pow_op.h"
#include "ops/math/reciprocal_op.h"
#include "ops/math/sqrt_op.h"
#include "ops/norm/layer_normalization_op.h"
#include "ops/norm/rms_normalization_op.h"
#include "ops/reduce/reduce_mean_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::passes {
namespace {

using ops::LayerNormalizationOp;
using ops::ReduceMeanOp;

// How many axes a ReduceMean covers, if they are the last ones and stay in
// place.
std::optional<int64_t> TrailingAxes(const ir::Node& mean,
                                    const Rewriter& rewriter) {
  const Fact& input = rewriter.fact(mean.inputs[0]);
  if (!mean.op.As<ReduceMeanOp>()->keepdims || mean.input(1) == kNoValue ||
      !input.shape) {
    return std::nullopt;
  }
  const std::optional<Shape> axes =
      KnownIntegers(rewriter.fact(mean.inputs[1]));
  if (!axes || axes->empty()) return std::nullopt;
  const Result<SmallVector<bool>> marks = MarkAxes(*axes, input.rank());
  if (!marks.ok() || !std::ranges::is_sorted(*marks)) return std::nullopt;
  return std::ssize(*axes);
}

// Whether it is known to broadcast to the shape of `x` without enlarging it.
bool FitsWithin(const Fact& operand, const Fact& x) {
  if (!operand.shape || !x.shape || operand.rank() > x.rank()) return false;
  return std::ranges::equal(operand.dims(),
                            x.dims().slice(x.rank() - operand.rank()),
                            [](Dim a, Dim b) { return a == 1 || a == b; });
}

Rule Normalization() {
  const Pattern x = Any();
  const Pattern epsilon = AnyNumber();
  const Pattern mean = Is<ReduceMeanOp>(x);
  // Some exporters subtract twice, so these may be two values or one.
  const Pattern centered = x - mean;
  const Pattern deviation = x - mean;
  const Pattern variance = Is<ReduceMeanOp>(
      Either({Is<ops::PowOp>(deviation, 2.0), deviation * deviation}));

  return {centered / Is<ops::SqrtOp>(variance + epsilon),
          [=](const Match& match, Rewriter& rewriter) {
            const ElementType type = match.fact(x).type.element;
            const auto axes = TrailingAxes(match.node(mean), rewriter);
            // The attribute `epsilon` has only the precision of float32.
            if (!IsFloat(type) || type == ElementType::kFloat64 || !axes ||
                axes != TrailingAxes(match.node(variance), rewriter)) {
              return kNoValue;
            }
            const ValueId one =
                rewriter.Emit(ops::CastOp{.to = type},
                              {rewriter.Constant(Tensor::Scalar(1.0F))});
            return rewriter.Emit(
                LayerNormalizationOp{
                    .axis = -*axes,
                    .epsilon = static_cast<float>(match.number(epsilon))},
                {match[x], one});
          }};
}

Rule RootMeanSquare() {
  const Pattern x = Any();
  const Pattern epsilon = AnyNumber();
  const Pattern scale = AnyConstant();
  const Pattern mean =
      Is<ReduceMeanOp>(Either({Is<ops::PowOp>(x, 2.0), x * x}));
  const Pattern root = Is<ops::SqrtOp>(mean + epsilon);
  return {scale * Either({x / root, x * (1.0 / root),
                          x * Is<ops::ReciprocalOp>(root)}),
          [=](const Match& match, Rewriter& rewriter) {
            const ElementType type = match.fact(x).type.element;
            const auto axes = TrailingAxes(match.node(mean), rewriter);
            if (!IsFloat(type) || type == ElementType::kFloat64 || !axes ||
                !FitsWithin(match.fact(scale), match.fact(x))) {
              return kNoValue;
            }
            return rewriter.Emit(
                ops::RMSNormalizationOp{
                    .axis = -*axes,
                    .epsilon = static_cast<float>(match.number(epsilon))},
                {match[x], match[scale]});
          }};
}

// Puts `operand` in the place of a LayerNormalization's Scale or B.
Rule Absorbing(const Pattern& whole, const Pattern& norm,
               const Pattern& operand, size_t position) {
  return {whole, [=](const Match& match, Rewriter& rewriter) {
            const ir::Node& node = match.node(norm);
            if (node.input(2) != kNoValue ||
                !FitsWithin(match.fact(operand), match.fact(norm))) {
              return kNoValue;
            }
            ValueIds inputs = node.inputs;
            inputs.resize(3, kNoValue);
            inputs[position] = match[operand];
            return rewriter.Emit(node.op, inputs);
          }};
}

}  // namespace

Status FuseLayerNorm(ir::Graph& graph, const PassContext& context) {
  const Pattern unscaled = Is<LayerNormalizationOp>(Any(), 1.0);
  const Pattern norm = Is<LayerNormalizationOp>();
  const Pattern operand = AnyConstant();
  return ApplyRules(graph, context,
                    {Normalization(), RootMeanSquare(),
                     Absorbing(unscaled * operand, unscaled, operand, 1),
                     Absorbing(norm + operand, norm, operand, 2)});
}

}  // namespace tenon::passes
