#include "frontend/passes/fuse_group_norm.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/ir/computed_reshape.h"
#include "frontend/passes/constants.h"
#include "frontend/passes/pattern.h"
#include "ops/norm/group_normalization_op.h"
#include "ops/norm/instance_normalization_op.h"
#include "ops/shape/reshape_op.h"

namespace tenon::passes {
namespace {

using ops::GroupNormalizationOp;

bool IsFilledWith(const Fact& fact, double number) {
  const std::optional<std::vector<double>> numbers = Numbers(fact);
  return numbers &&
         std::ranges::count(*numbers, number) == std::ssize(*numbers);
}

// Whether a constant has one value for each channel of `y`, on axis 1.
bool IsAlongChannels(const Fact& constant, const Fact& y) {
  if (!y.shape || constant.rank() + 1 < y.rank() || constant.rank() > y.rank())
    return false;
  return constant.dims()[constant.rank() + 1 - y.rank()] == y.dims()[1] &&
         constant.size() == y.dims()[1];
}

bool RestoresShape(const Fact& x, const Fact& target, const Fact& y) {
  if (!y.shape || y.rank() != x.rank()) return false;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (!ir::HasExtentUnlessZero(target, y, axis, x.dims()[axis])) return false;
  }
  return true;
}

Rule GroupsAsInstances() {
  const Pattern x = Any(), target = Any();
  const Pattern scale = AnyConstant(), bias = AnyConstant();
  const Pattern norm =
      Is<ops::InstanceNormalizationOp>(Is<ops::ReshapeOp>(x), scale, bias);
  const Pattern y = Is<ops::ReshapeOp>(norm, target);
  return {
      y, [=](const Match& match, Rewriter& rewriter) {
        const Fact& input = match.fact(x);
        const std::optional<Dims>& grouped = match.fact(norm).shape;
        if (input.type.element != ElementType::kFloat32 || !input.shape ||
            input.rank() < 2 || !grouped || (*grouped)[0] != input.dims()[0] ||
            !RestoresShape(input, match.fact(target), match.fact(y)) ||
            !IsFilledWith(match.fact(scale), 1) ||
            !IsFilledWith(match.fact(bias), 0))
          return kNoValue;
        // The bound keeps a model from asking for huge constants.
        constexpr int64_t kMostChannels = 1 << 16;
        const Dim groups = (*grouped)[1], channels = input.dims()[1];
        if (!groups.is_number() || !channels.is_number() || groups == 0 ||
            channels.number() % groups.number() != 0 ||
            channels.number() > kMostChannels)
          return kNoValue;
        const auto filled = [&](float number) {
          return rewriter.Constant(
              Tensor::Vector(std::vector<float>(channels.number(), number)));
        };
        return rewriter.Emit(
            GroupNormalizationOp{
                .num_groups = groups.number(),
                .epsilon =
                    match.op<ops::InstanceNormalizationOp>(norm).epsilon},
            {match[x], filled(1), filled(0)});
      }};
}

// Puts `operand` in the place of a scale of ones or a bias of zeros.
Rule AbsorbingAffine(const Pattern& whole, const Pattern& norm,
                     const Pattern& operand, size_t position) {
  return {whole, [=](const Match& match, Rewriter& rewriter) {
            ValueIds inputs = match.node(norm).inputs;
            if (!IsAlongChannels(match.fact(operand), match.fact(norm)) ||
                !IsFilledWith(rewriter.fact(inputs[2]), 0) ||
                (position == 1 && !IsFilledWith(rewriter.fact(inputs[1]), 1)))
              return kNoValue;
            inputs[position] = AsVector(rewriter, match[operand]);
            return rewriter.Emit(match.node(norm).op, inputs);
          }};
}

}  // namespace

Status FuseGroupNorm(ir::Graph& graph, const PassContext& context) {
  const Pattern norm = Is<GroupNormalizationOp>();
  const Pattern operand = AnyConstant();
  return ApplyRules(
      graph, context,
      {GroupsAsInstances(), AbsorbingAffine(norm * operand, norm, operand, 1),
       AbsorbingAffine(norm + operand, norm, operand, 2)});
}

}  // namespace tenon::passes
