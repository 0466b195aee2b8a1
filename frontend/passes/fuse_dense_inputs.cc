#include "frontend/passes/fuse_dense_inputs.h"

#include <numeric>
#include <optional>

#include "frontend/passes/dense_layer.h"
#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/linear_op.h"
#include "ops/tensor/concat_op.h"

namespace tenon::passes {
namespace {

Pattern LayerOf(const Pattern& x) {
  return Either({Is<ops::LinearOp>(x), Is<ops::ChannelLastConvOp>(x)});
}

ValueId EmitIfSuits(const DenseLayer& layer, const ir::Target& target,
                    Rewriter& rewriter) {
  return layer.Suits(target, rewriter) ? layer.Emit(rewriter)[0] : kNoValue;
}

Rule Gated(const ir::Target& target) {
  const Pattern x = Any();
  const Pattern left = LayerOf(x), right = LayerOf(x);
  return {
      left * right, [=, &target](const Match& match, Rewriter& rewriter) {
        auto gate = DenseLayer::Of(match.node(left), rewriter);
        const auto other = DenseLayer::Of(match.node(right), rewriter);
        if (!gate || !other || other->is_activated() ||
            gate->in.y_scale != kNoValue || !gate->CanJoin(*other, rewriter) ||
            match.fact(left).dims().back() != match.fact(right).dims().back())
          return kNoValue;
        gate->Join(*other);
        gate->op.gated = true;
        return EmitIfSuits(*gate, target, rewriter);
      }};
}

Rule Joined(const ir::Target& target) {
  const Pattern concat = Is<ops::ConcatOp>();
  const Pattern result = LayerOf(concat);
  return {result, [=, &target](const Match& match, Rewriter& rewriter) {
            // The GEMM takes each row in equal runs, and short ones cost more
            // than the copy.
            constexpr int64_t kShortestRun = 16;
            auto layer = DenseLayer::PerhapsGated(match.node(result), rewriter);
            const Fact& whole = match.fact(concat);
            if (!layer || !layer->in.x_more.empty() || !whole.shape ||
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
            layer->in.x = pieces[0];
            layer->in.x_more = ValuesFrom(pieces, 1);
            return EmitIfSuits(*layer, target, rewriter);
          }};
}

Rule Excited(const ir::Target& target) {
  const Pattern x = Any(), scales = Any();
  const Pattern result = LayerOf(x * scales);
  return {result, [=, &target](const Match& match, Rewriter& rewriter) {
            auto layer = DenseLayer::PerhapsGated(match.node(result), rewriter);
            const std::optional<Dims>& shape = match.fact(x).shape;
            if (!layer || !layer->has_plain_input() ||
                !IsFloat(match.fact(x).type.element) || !shape ||
                shape->size() < 3)
              return kNoValue;
            Dims per_channel(shape->size(), 1);
            per_channel[0] = (*shape)[0];
            per_channel.back() = shape->back();
            if (match.fact(scales).shape != per_channel ||
                !shape->back().is_number())
              return kNoValue;
            layer->in.x = match[x];
            layer->in.x_scale = match[scales];
            return EmitIfSuits(*layer, target, rewriter);
          }};
}

}  // namespace

Status FuseDenseInputs(ir::Graph& graph, const PassContext& context) {
  const ir::Target& target = context.target;
  return ApplyRules(graph, context,
                    {Gated(target), Joined(target), Excited(target)});
}

}  // namespace tenon::passes
