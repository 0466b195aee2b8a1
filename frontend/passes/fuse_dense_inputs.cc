#include "frontend/passes/fuse_dense_inputs.h"

#include <numeric>
#include <vector>
#include "frontend/passes/dense_layer.h"
#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/gated_linear_op.h"
#include "ops/fused/joined_linear_op.h"
#include "ops/fused/linear_op.h"
#include "ops/fused/scaled_linear_op.h"
#include "ops/tensor/concat_op.h"

namespace tenon::passes {
namespace {

Pattern LayerOf(const Pattern& x) {
  return Either({Is<ops::LinearOp>(x), Is<ops::ChannelLastConvOp>(x)});
}

Rule Gated() {
  const Pattern x = Any();
  const Pattern left = LayerOf(x), right = LayerOf(x);
  return {left * right, [=](const Match& match, Rewriter& rewriter) {
            const auto gate = DenseLayer::Of(match.node(left), rewriter);
            const auto other = DenseLayer::Of(match.node(right), rewriter);
            if (!gate || !other || other->is_activated() ||
                gate->residual != kNoValue || other->residual != kNoValue ||
                gate->columns != other->columns ||
                gate->is_transposed() != other->is_transposed())
              return kNoValue;
            return rewriter.Emit(
                gate->As<ops::GatedLinearOp>(),
                {gate->x, gate->Weights(rewriter), other->Weights(rewriter),
                 gate->bias, other->bias});
          }};
}

Rule Joined() {
  const Pattern concat = Is<ops::ConcatOp>();
  const Pattern result = LayerOf(concat);
  return {result, [=](const Match& match, Rewriter& rewriter) {
            // The product takes each row in equal runs, and short ones cost
            // more than the copy.
            constexpr int64_t kShortestRun = 16;
            const auto layer = DenseLayer::Of(match.node(result), rewriter);
            const Fact& whole = match.fact(concat);
            if (!layer || layer->is_narrow || layer->residual != kNoValue ||
                !whole.shape ||
                match.op<ops::ConcatOp>(concat).axis.In(whole.rank()) + 1 !=
                    whole.rank())
              return kNoValue;
            const ValueIds& pieces = match.node(concat).inputs;
            int64_t run = 0;
            for (const ValueId piece : pieces) {
              const std::optional<Dims>& shape = rewriter.fact(piece).shape;
              if (!shape || !shape->back().is_number() || shape->back() == 0)
                return kNoValue;
              run = std::gcd(run, shape->back().number());
            }
            if (run < kShortestRun) return kNoValue;
            ValueIds inputs = {layer->Weights(rewriter), layer->bias};
            if (layer->bias == kNoValue)
              inputs[1] = rewriter.Constant(
                  Tensor::Vector(std::vector<float>(layer->columns)));
            inputs.append(pieces);
            return rewriter.Emit(layer->As<ops::JoinedLinearOp>(), inputs);
          }};
}

Rule Excited() {
  const Pattern x = Any(), scales = Any();
  const Pattern result = LayerOf(x * scales);
  return {result, [=](const Match& match, Rewriter& rewriter) {
            const auto layer = DenseLayer::Of(match.node(result), rewriter);
            const std::optional<Dims>& shape = match.fact(x).shape;
            if (!layer || layer->is_narrow || !shape || shape->size() < 3)
              return kNoValue;
            Dims per_channel(shape->size(), 1);
            per_channel[0] = (*shape)[0];
            per_channel.back() = shape->back();
            if (match.fact(scales).shape != per_channel ||
                !shape->back().is_number())
              return kNoValue;
            return rewriter.Emit(layer->As<ops::ScaledLinearOp>(),
                                 {match[x], layer->Weights(rewriter),
                                  match[scales], layer->bias, layer->residual});
          }};
}

}  // namespace

Status FuseDenseInputs(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context, {Gated(), Joined(), Excited()});
}

}  // namespace tenon::passes
