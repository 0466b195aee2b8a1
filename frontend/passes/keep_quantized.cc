#include "frontend/passes/keep_quantized.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <vector>

#include "frontend/passes/byte_quantization.h"
#include "frontend/passes/constants.h"
#include "frontend/passes/move_bytes.h"
#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_max_pool_op.h"
#include "ops/math/add_op.h"
#include "ops/math/relu_op.h"
#include "ops/quant/byte_lookup_op.h"
#include "ops/quant/dequantized_mean_op.h"
#include "ops/quant/quantize_colours_op.h"
#include "ops/quant/quantize_linear_op.h"
#include "ops/quant/quantized_add_op.h"
#include "ops/quant/quantized_affine_op.h"
#include "ops/reduce/reduce_mean_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

using ops::QuantizeLinearOp;

// Nodes that compute each element from the same element of one tensor of bytes.
class ByteFunction {
 public:
  ByteFunction(const Match& match, Rewriter& rewriter)
      : match_(match), rewriter_(rewriter) {}

  ValueId source() const { return source_; }

  // Whether the value is such a function. If so, its nodes are added.
  bool Collect(ValueId value, int depth = 0) {
    constexpr int kMostDepth = 32;
    if (value == kNoValue) return true;
    const Fact& fact = rewriter_.fact(value);
    if (fact.constant) return fact.constant->size() == 1;
    const ir::Node* const node = match_.producer(value);
    if (node == nullptr || depth > kMostDepth) return false;
    if (std::ranges::count(nodes_, node) > 0) return true;
    if (const auto from = ByteQuantization::Dequantizing(node, rewriter_)) {
      if (!CollectBytes(from->source)) return false;
    } else {
      // An operator on integers may fail on a byte that no run would give it.
      const ElementType type = fact.type.element;
      if ((type != ElementType::kFloat32 && type != ElementType::kBool) ||
          !node->op.traits().elementwise || node->op.behavior().random ||
          node->outputs.size() != 1 ||
          !std::ranges::all_of(node->inputs, [&](ValueId input) {
            return Collect(input, depth + 1);
          }))
        return false;
    }
    nodes_.push_back(node);
    return true;
  }

  // Runs the nodes, and then `last`, on all 256 bytes. That is soon folded.
  ValueId EmitTable(const ir::Node& last) {
    std::vector<uint8_t> bits(256);
    std::iota(bits.begin(), bits.end(), 0);
    std::map<ValueId, ValueId> copies = {
        {source_,
         rewriter_.Constant(
             rewriter_.fact(source_).type.element == ElementType::kInt8
                 ? Tensor::Vector(std::vector<int8_t>(bits.begin(), bits.end()))
                 : Tensor::Vector(bits))}};
    nodes_.push_back(&last);
    for (const ir::Node* node : nodes_) {
      ValueIds inputs = node->inputs;
      for (ValueId& input : inputs) {
        if (copies.contains(input)) input = copies[input];
      }
      copies[node->outputs[0]] = rewriter_.Emit(node->op, inputs);
    }
    return rewriter_.Emit(ops::ReshapeOp{},
                          {copies[last.outputs[0]], rewriter_.Integers({-1})});
  }

 private:
  bool CollectBytes(ValueId bytes) {
    const ir::Node* const node = match_.producer(bytes);
    if (node != nullptr && node->op.Is<ops::ByteLookupOp>()) {
      if (std::ranges::count(nodes_, node) == 0) nodes_.push_back(node);
      bytes = node->inputs[0];
    }
    if (source_ == kNoValue) source_ = bytes;
    return source_ == bytes;
  }

  const Match& match_;
  Rewriter& rewriter_;
  ValueId source_ = kNoValue;
  std::vector<const ir::Node*> nodes_;  // In an order in which they can run.
};

Rule Table() {
  const Pattern x = Any();
  const Pattern result = Is<QuantizeLinearOp>(x);
  return {result, [=](const Match& match, Rewriter& rewriter) {
            ByteFunction function(match, rewriter);
            // Below rank 2 a value may be the bound of a Clip, which must keep
            // its one element.
            if (!ByteQuantization::PerTensor(&match.node(result), rewriter) ||
                match.fact(x).rank() < 2 || !function.Collect(match[x]) ||
                function.source() == kNoValue ||
                rewriter.fact(function.source()).rank() != match.fact(x).rank())
              return kNoValue;
            return rewriter.Emit(
                ops::ByteLookupOp{},
                {function.source(), function.EmitTable(match.node(result))});
          }};
}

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

// Whether it has the shape [batch, 1..., channels] for these images.
bool IsPerSample(const Fact& factor, const Fact& images) {
  Dims expected(images.rank(), 1);
  expected[0] = images.dims()[0];
  expected.back() = images.dims().back();
  return factor.shape == expected;
}

// A batch norm, a bias, or the gate of a squeeze-and-excite block.
Rule Affine() {
  const Pattern x = Any(), factor = Any(), shift = AnyConstant();
  const Pattern scaled = x * factor;
  const Pattern affine = Either({Either({scaled, x}) + shift, scaled});
  const Pattern relu = Is<ops::ReluOp>(affine);
  const Pattern result = Is<QuantizeLinearOp>(Either({affine, relu}));
  return {result, [=](const Match& match, Rewriter& rewriter) {
            const auto from = ByteQuantization::Dequantizing(
                match.producer(match[x]), rewriter);
            const auto to =
                ByteQuantization::PerTensor(&match.node(result), rewriter);
            const Fact& images = match.fact(x);
            if (!from || !to || from->type != to->type || images.rank() < 2 ||
                (match.Has(shift) && !IsPerChannel(match.fact(shift), images)))
              return kNoValue;
            InputIds<ops::QuantizedAffineOp> in = {.x = from->source};
            if (match.Has(factor)) {
              if (IsPerChannel(match.fact(factor), images)) {
                in.factor = AsVector(rewriter, match[factor]);
              } else if (IsPerSample(match.fact(factor), images)) {
                in.factor = match[factor];
              } else {
                return kNoValue;
              }
            }
            if (match.Has(shift)) in.shift = AsVector(rewriter, match[shift]);
            return rewriter.Emit(
                ops::QuantizedAffineOp{
                    .scales = {from->sole_scale, to->sole_scale},
                    .zero_points = {from->sole_zero_point, to->sole_zero_point},
                    .relu = match.Has(relu)},
                in);
          }};
}

Rule SameBytes() {
  const Pattern x = Any();
  const Pattern pool = Is<ops::ChannelLastMaxPoolOp>(x);
  const Pattern result = Is<QuantizeLinearOp>(Either({pool, x}));
  return {result, [=](const Match& match, Rewriter& rewriter) {
            return OnSameBytes(match, x, pool, result, rewriter);
          }};
}

Rule Mean() {
  const Pattern x = Any(), axes = AnyConstant();
  const Pattern mean = Is<ops::ReduceMeanOp>(x, axes);
  return {mean, [=](const Match& match, Rewriter& rewriter) {
            const auto from = ByteQuantization::Dequantizing(
                match.producer(match[x]), rewriter);
            const auto listed = KnownIntegers(match.fact(axes));
            if (!from || !listed || match.fact(x).rank() < 3) return kNoValue;
            SmallVector<bool> spatial(match.fact(x).rank(), true);
            spatial[0] = spatial.back() = false;
            const auto reduced = MarkAxes(*listed, spatial.size());
            if (!reduced.ok() || *reduced != spatial) return kNoValue;
            return rewriter.Emit(
                ops::DequantizedMeanOp{
                    .scale = from->sole_scale,
                    .zero_point = from->sole_zero_point,
                    .keepdims = match.op<ops::ReduceMeanOp>(mean).keepdims},
                {from->source});
          }};
}

// The first steps of a network on RGB images.
Rule Colours() {
  const Pattern x = Any();
  const Pattern bytes = Is<QuantizeLinearOp>(x);
  const Pattern moved = Is<ops::TransposeOp>(bytes);
  return {moved, [=](const Match& match, Rewriter& rewriter) {
            const auto to =
                ByteQuantization::PerTensor(&match.node(bytes), rewriter);
            const Fact& images = match.fact(x);
            if (!to || to->zero_point == kNoValue || images.rank() < 3 ||
                images.dims()[1] != 3)
              return kNoValue;
            std::vector<int64_t> channels_last(images.rank());
            std::iota(channels_last.begin(), channels_last.end(), 1);
            channels_last[0] = 0;
            channels_last.back() = 1;
            if (match.op<ops::TransposeOp>(moved).perm != channels_last)
              return kNoValue;
            return rewriter.Emit(ops::QuantizeColoursOp{},
                                 {match[x], to->scale, to->zero_point});
          }};
}

}  // namespace

Status KeepQuantized(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context,
                    {SameBytes(), Table(), Sum(), Affine(), Mean(), Colours()});
}

}  // namespace tenon::passes
