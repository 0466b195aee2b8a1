#include "frontend/passes/move_bytes.h"

#include <algorithm>
#include <optional>

#include "frontend/passes/byte_quantization.h"
#include "frontend/passes/pattern.h"
#include "frontend/passes/rewrite.h"
#include "ops/quant/quantize_linear_op.h"
#include "ops/shape/flatten_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/squeeze_op.h"
#include "ops/shape/unsqueeze_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/slice_op.h"
#include "ops/tensor/split_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

using ops::QuantizeLinearOp;

// The node, with another first input.
ValueId EmitOn(const ir::Node& node, ValueId first, Rewriter& rewriter) {
  ValueIds inputs = node.inputs;
  inputs[0] = first;
  return rewriter.Emit(node.op, inputs);
}

// move(dequantize(x)) becomes dequantize(move(x)).
Rule Move() {
  const Pattern x = Any();
  const Pattern moved = Either({Is<ops::ReshapeOp>(x), Is<ops::FlattenOp>(x),
                                Is<ops::SqueezeOp>(x), Is<ops::UnsqueezeOp>(x),
                                Is<ops::SliceOp>(x), Is<ops::GatherOp>(x)});
  return {moved, [=](const Match& match, Rewriter& rewriter) {
            const ir::Node* const dequantize = match.producer(match[x]);
            const auto from =
                ByteQuantization::Dequantizing(dequantize, rewriter);
            if (!from) return kNoValue;
            return EmitOn(*dequantize,
                          EmitOn(match.node(moved), from->source, rewriter),
                          rewriter);
          }};
}

// A Transpose of floats that is not quantised again stays, for a GEMM to take.
Rule RoundTrip() {
  const Pattern x = Any();
  const Pattern transposed = Is<ops::TransposeOp>(x);
  const Pattern result = Is<QuantizeLinearOp>(Either({transposed, x}));
  return {result, [=](const Match& match, Rewriter& rewriter) {
            return OnSameBytes(match, x, transposed, result, rewriter);
          }};
}

// Each part is quantised before it is joined.
Rule Concat() {
  const Pattern joined = Is<ops::ConcatOp>();
  const Pattern result = Is<QuantizeLinearOp>(joined);
  return {result, [=](const Match& match, Rewriter& rewriter) {
            const auto to =
                ByteQuantization::PerTensor(&match.node(result), rewriter);
            const auto origin = [&](ValueId part) {
              return ByteQuantization::Dequantizing(match.producer(part),
                                                    rewriter);
            };
            ValueIds parts = match.node(joined).inputs;
            if (!to || std::ranges::none_of(parts, [&](ValueId part) {
                  return origin(part).has_value();
                }))
              return kNoValue;
            for (ValueId& part : parts) {
              const auto from = origin(part);
              part = from && from->SameAs(*to)
                         ? from->source
                         : EmitOn(match.node(result), part, rewriter);
            }
            return rewriter.Emit(match.node(joined).op, parts);
          }};
}

// As Move, which as a rule could replace only the first output.
Replacement SplitBytes(const ir::Graph& graph, const ir::Node& node,
                       ir::Builder& builder) {
  if (!node.op.Is<ops::SplitOp>()) return {};
  const ir::Node* const dequantize = graph.producer(node.inputs[0]);
  const auto from = ByteQuantization::Dequantizing(dequantize, builder);
  if (!from) return {};
  ValueIds inputs = node.inputs;
  inputs[0] = from->source;
  ValueIds parts = builder.EmitInstead(node.op, inputs);
  for (ValueId& part : parts) {
    if (part != kNoValue) part = EmitOn(*dequantize, part, builder);
  }
  return {parts};
}

}  // namespace

ValueId OnSameBytes(const Match& match, const Pattern& x, const Pattern& step,
                    const Pattern& result, Rewriter& rewriter) {
  const auto from =
      ByteQuantization::Dequantizing(match.producer(match[x]), rewriter);
  const auto to = ByteQuantization::PerTensor(&match.node(result), rewriter);
  if (!from || !to || !from->SameAs(*to)) return kNoValue;
  return match.Has(step) ? EmitOn(match.node(step), from->source, rewriter)
                         : from->source;
}

Status MoveBytes(ir::Graph& graph, const PassContext& context) {
  TENON_TRY(
      RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
        return SplitBytes(graph, graph.node(id), builder);
      }));
  return ApplyRules(graph, context, {Move(), RoundTrip(), Concat()});
}

}  // namespace tenon::passes
