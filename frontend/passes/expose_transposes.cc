#include "frontend/passes/expose_transposes.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/passes/channel_last_sampling.h"
#include "frontend/passes/pattern.h"
#include "frontend/passes/reshape_to.h"
#include "frontend/passes/transpose_outlook.h"
#include "ops/core/permutation.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/image/grid_sample_op.h"
#include "ops/norm/channel_last_group_norm_op.h"
#include "ops/norm/group_normalization_op.h"
#include "ops/norm/instance_normalization_op.h"
#include "ops/tensor/depth_to_space_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/space_to_depth_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

// Nothing unless they are float32 images with a known number of channels.
std::optional<int64_t> ChannelsOf(const Fact& images) {
  if (images.type.element != ElementType::kFloat32 || !images.shape ||
      images.rank() < 3 || !images.dims()[1].is_number())
    return std::nullopt;
  return images.dims()[1].number();
}

// Emits `op` between two transposes of its first input and its result.
ValueId EmitChannelLast(const Op& op, ValueIds inputs, Rewriter& rewriter) {
  const size_t rank = rewriter.fact(inputs[0]).rank();
  const auto move = [&](ValueId value, size_t from, size_t to) {
    const Shape perm = ops::MoveAxisPermutation(from, to, rank);
    return rewriter.Emit(ops::TransposeOp{{perm.begin(), perm.end()}}, {value});
  };
  inputs[0] = move(inputs[0], 1, rank - 1);
  return move(rewriter.Emit(op, inputs), rank - 1, 1);
}

Rule GroupNorm(const ir::Graph& graph) {
  const Pattern x = Any();
  const Pattern by_group = Is<ops::GroupNormalizationOp>(x);
  const Pattern by_channel = Is<ops::InstanceNormalizationOp>(x);
  const Pattern norm = Either({by_group, by_channel});
  return {norm, [=, &graph](const Match& match, Rewriter& rewriter) {
            const int64_t channels = ChannelsOf(match.fact(x)).value_or(0);
            if (channels == 0 || !FollowsTranspose(graph, match[x]))
              return kNoValue;
            ops::ChannelLastGroupNormOp op = {.num_groups = channels};
            if (match.Has(by_group)) {
              const auto& given = match.op<ops::GroupNormalizationOp>(by_group);
              op.num_groups = given.num_groups;
              op.epsilon = given.epsilon;
            } else {
              op.epsilon =
                  match.op<ops::InstanceNormalizationOp>(by_channel).epsilon;
            }
            return EmitChannelLast(op, match.node(norm).inputs, rewriter);
          }};
}

Rule GridSample(const ir::Graph& graph) {
  const Pattern sample = Is<ops::GridSampleOp>();
  return {sample, [=, &graph](const Match& match, Rewriter& rewriter) {
            const ir::Node& node = match.node(sample);
            const auto op = ChannelLastSampling(graph, node);
            return op ? EmitChannelLast(*op, node.inputs, rewriter) : kNoValue;
          }};
}

// The same copy as the operator's own kernel makes.
ValueId EmitBlockMove(const ir::Graph& graph, Rewriter& rewriter, ValueId x,
                      const Dims& blocks, const std::vector<int64_t>& perm,
                      const Dims& result) {
  if (!FollowsTranspose(graph, x) || Product(blocks) != graph.fact(x).size())
    return kNoValue;
  const ValueId split = ReshapeTo(graph, rewriter, x, blocks);
  if (split == kNoValue) return kNoValue;
  return ReshapeTo(graph, rewriter,
                   rewriter.Emit(ops::TransposeOp{perm}, {split}), result);
}

// PixelShuffle takes a pixel's channels from far apart. With the filters before
// it in another order, they lie side by side, and move as one run.
Rule SortFiltersByBlock() {
  const Pattern conv = Is<ops::ChannelLastConvOp>(Any(), AnyConstant());
  const Pattern moved = Is<ops::TransposeOp>(conv);
  const Pattern y = Is<ops::DepthToSpaceOp>(moved);
  return {y, [=](const Match& match, Rewriter& rewriter) {
            constexpr int64_t kShortestRun = 8;
            auto op = match.op<ops::DepthToSpaceOp>(y);
            auto in = match.inputs<ops::ChannelLastConvOp>(conv);
            const int64_t channels = ChannelsOf(match.fact(y)).value_or(0);
            if (op.mode != ops::DepthToSpaceOp::Mode::kCrd ||
                channels < kShortestRun || in.residual != kNoValue ||
                match.op<ops::ChannelLastConvOp>(conv).group != 1 ||
                match.op<ops::TransposeOp>(moved).perm !=
                    std::vector<int64_t>{0, 3, 1, 2})
              return kNoValue;
            const int64_t pixels = op.blocksize * op.blocksize;
            std::vector<int64_t> order(channels * pixels);
            for (int64_t i = 0; i < std::ssize(order); ++i)
              order[i] = i % channels * pixels + i / channels;
            const ValueId filters = rewriter.Integers(order);
            for (ValueId* operand : {&in.w, &in.b}) {
              if (*operand != kNoValue)
                *operand = rewriter.Emit(ops::GatherOp{}, {*operand, filters});
            }
            op.mode = ops::DepthToSpaceOp::Mode::kDcr;
            const ValueId sorted = rewriter.Emit(match.node(conv).op, in);
            return rewriter.Emit(
                op, {rewriter.Emit(match.node(moved).op, {sorted})});
          }};
}

Rule DepthToSpace(const ir::Graph& graph) {
  const Pattern x = Any();
  const Pattern y = Is<ops::DepthToSpaceOp>(x);
  return {y, [=, &graph](const Match& match, Rewriter& rewriter) {
            if (!match.fact(x).shape) return kNoValue;
            const auto& op = match.op<ops::DepthToSpaceOp>(y);
            const Dims &in = match.fact(x).dims(), &out = match.fact(y).dims();
            const Dim block = op.blocksize;
            if (op.mode == ops::DepthToSpaceOp::Mode::kDcr) {
              return EmitBlockMove(graph, rewriter, match[x],
                                   {in[0], block, block, out[1], in[2], in[3]},
                                   {0, 3, 4, 1, 5, 2}, out);
            }
            return EmitBlockMove(graph, rewriter, match[x],
                                 {in[0], out[1], block, block, in[2], in[3]},
                                 {0, 1, 4, 2, 5, 3}, out);
          }};
}

Rule SpaceToDepth(const ir::Graph& graph) {
  const Pattern x = Any();
  const Pattern y = Is<ops::SpaceToDepthOp>(x);
  return {y, [=, &graph](const Match& match, Rewriter& rewriter) {
            if (!match.fact(x).shape) return kNoValue;
            const auto& op = match.op<ops::SpaceToDepthOp>(y);
            const Dims &in = match.fact(x).dims(), &out = match.fact(y).dims();
            const Dim block = op.blocksize;
            return EmitBlockMove(graph, rewriter, match[x],
                                 {in[0], in[1], out[2], block, out[3], block},
                                 op.mode == ops::SpaceToDepthOp::Mode::kDcr
                                     ? std::vector<int64_t>{0, 3, 5, 1, 2, 4}
                                     : std::vector<int64_t>{0, 1, 3, 5, 2, 4},
                                 out);
          }};
}

}  // namespace

Status ExposeTransposes(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context,
                    {GroupNorm(graph), GridSample(graph), SortFiltersByBlock(),
                     DepthToSpace(graph), SpaceToDepth(graph)});
}

}  // namespace tenon::passes
