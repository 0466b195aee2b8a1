#include "frontend/passes/keep_quantized.h"

#include "frontend/passes/byte_quantization.h"
#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_max_pool_op.h"
#include "ops/math/add_op.h"
#include "ops/math/relu_op.h"
#include "ops/quant/quantize_linear_op.h"
#include "ops/quant/quantized_add_op.h"

namespace tenon::passes {
namespace {

using ops::QuantizeLinearOp;

Rule Sum() {
  const Pattern a = Any(), b = Any();
  const Pattern sum = a + b;
  const Pattern relu = Is<ops::ReluOp>(sum);
  const Pattern result = Is<QuantizeLinearOp>(Either({sum, relu}));
  return {
      result, [=](const Match& match, Rewriter& rewriter) {
        const auto read = [&](const Pattern& each) {
          return ByteQuantization::PerTensor(match.producer(match[each]),
                                             rewriter);
        };
        const auto left = read(a), right = read(b), y = read(result);
        if (!left || !right || !y || left->type != y->type ||
            right->type != y->type ||
            match.fact(a).shape != match.fact(b).shape) {
          return kNoValue;
        }
        return rewriter.Emit(
            ops::QuantizedAddOp{
                .scales = {left->sole_scale, right->sole_scale, y->sole_scale},
                .zero_points = {left->sole_zero_point, right->sole_zero_point,
                                y->sole_zero_point},
                .relu = match.Has(relu)},
            {left->source, right->source});
      }};
}

Rule SameBytes() {
  const Pattern x = Any();
  const Pattern pool = Is<ops::ChannelLastMaxPoolOp>(x);
  const Pattern result = Is<QuantizeLinearOp>(Either({pool, x}));
  return {result, [=](const Match& match, Rewriter& rewriter) {
            const auto from =
                ByteQuantization::PerTensor(match.producer(match[x]), rewriter);
            const auto to =
                ByteQuantization::PerTensor(&match.node(result), rewriter);
            if (!from || !to || from->type != to->type ||
                from->sole_scale != to->sole_scale ||
                from->sole_zero_point != to->sole_zero_point) {
              return kNoValue;
            }
            return match.Has(pool)
                       ? rewriter.Emit(match.node(pool).op, {from->source})
                       : from->source;
          }};
}

}  // namespace

Status KeepQuantized(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context, {Sum(), SameBytes()});
}

}  // namespace tenon::passes
