#include "frontend/passes/simplify.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "frontend/passes/constants.h"
#include "frontend/passes/rewrite.h"
#include "ops/core/permutation.h"
#include "ops/image/resample_op.h"
#include "ops/math/leaky_relu_op.h"
#include "ops/math/prelu_op.h"
#include "ops/shape/identity_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/move_axis_op.h"
#include "ops/tensor/pad_op.h"
#include "ops/tensor/slice_op.h"
#include "ops/tensor/split_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

// Each returns what replaces the node's only output, or else kNoValue.
using Simplification = ValueId (*)(const ir::Node& node, Rewriter& rewriter);

ValueId SkipIfSame(const ir::Node& node, Rewriter& rewriter) {
  const bool is_cast = node.op.Is<ops::CastOp>();
  if (!is_cast && !node.op.behavior().view) return kNoValue;
  const Fact& input = rewriter.fact(node.inputs[0]);
  const Fact& output = rewriter.fact(node.outputs[0]);
  const bool same_shape = is_cast || node.op.Is<ops::IdentityOp>() ||
                          (input.shape && input.shape == output.shape);
  return input.type == output.type && same_shape ? node.inputs[0] : kNoValue;
}

ValueId SkipLoneConcat(const ir::Node& node, Rewriter& /*rewriter*/) {
  const bool is_lone = node.op.Is<ops::ConcatOp>() && node.inputs.size() == 1;
  return is_lone ? node.inputs[0] : kNoValue;
}

bool AllAre(const Fact& list, int64_t number) {
  const std::optional<Shape> numbers = KnownIntegers(list);
  return numbers &&
         std::ranges::count(*numbers, number) == std::ssize(*numbers);
}

// Whether the node, given that it keeps its input's shape, only copies it.
bool CopiesIfShapeStays(const ir::Node& node, const Rewriter& rewriter) {
  if (node.op.Is<ops::SliceOp>()) {
    const ValueId steps = InputIds<ops::SliceOp>::Of(node.inputs).steps;
    return steps == kNoValue || AllAre(rewriter.fact(steps), 1);
  }
  if (node.op.Is<ops::PadOp>()) return AllAre(rewriter.fact(node.inputs[1]), 0);
  if (const auto* resample = node.op.As<ops::ResampleOp>()) {
    return resample->mode == ops::ResampleOp::Mode::kLinear &&
           resample->coordinate_transformation_mode !=
               ops::ResampleOp::CoordinateTransformationMode::kTfCropAndResize;
  }
  return node.op.Is<ops::SplitOp>() && node.outputs.size() == 1;
}

ValueId SkipCopy(const ir::Node& node, Rewriter& rewriter) {
  if (!CopiesIfShapeStays(node, rewriter)) return kNoValue;
  const std::optional<Dims>& shape = rewriter.fact(node.inputs[0]).shape;
  return shape && shape == rewriter.fact(node.outputs[0]).shape ? node.inputs[0]
                                                                : kNoValue;
}

// With a single slope, it can join an epilogue.
ValueId UseLeakyRelu(const ir::Node& node, Rewriter& rewriter) {
  if (!node.op.Is<ops::PReluOp>()) return kNoValue;
  const Fact& x = rewriter.fact(node.inputs[0]);
  const std::optional<double> slope = SoleNumber(rewriter.fact(node.inputs[1]));
  if (!slope || x.type.element != ElementType::kFloat32 || !x.shape)
    return kNoValue;
  return rewriter.Emit(ops::LeakyReluOp{.alpha = static_cast<float>(*slope)},
                       {node.inputs[0]});
}

// Every reordering of axes becomes a Transpose that spells out its `perm`.
ValueId StatePermutation(const ir::Node& node, Rewriter& rewriter) {
  const auto* move = node.op.As<ops::MoveAxisOp>();
  const auto* transpose = node.op.As<ops::TransposeOp>();
  if (move == nullptr && (transpose == nullptr || !transpose->perm.empty())) {
    return kNoValue;
  }
  const Fact& input = rewriter.fact(node.inputs[0]);
  if (!input.shape) return kNoValue;
  const size_t rank = input.rank();
  const Shape perm = move == nullptr ? ops::TransposePermutation({}, rank)
                                     : ops::MoveAxisPermutation(
                                           move->source.In(rank),
                                           move->destination.In(rank), rank);
  return rewriter.Emit(ops::TransposeOp{{perm.begin(), perm.end()}},
                       node.inputs);
}

// Exporters compute a target such as [batch, seq, 12, 32] from the input's own
// shape. As the constant [0, 0, 12, 32], it needs no arithmetic.
ValueId CopyExtents(const ir::Node& node, Rewriter& rewriter) {
  const auto* reshape = node.op.As<ops::ReshapeOp>();
  if (reshape == nullptr) return kNoValue;
  const Fact& input = rewriter.fact(node.inputs[0]);
  const std::optional<Dims>& elements = rewriter.fact(node.inputs[1]).elements;
  if (!input.shape || !elements) return kNoValue;
  std::vector<int64_t> target;
  for (const Dim dim : *elements) {
    const size_t axis = target.size();
    if (dim.is_number() && !(reshape->allowzero && dim == 0)) {
      target.push_back(dim.number());
    } else if (axis < input.rank() && dim == input.dims()[axis]) {
      target.push_back(0);
    } else {
      return kNoValue;
    }
  }
  return rewriter.Emit(ops::ReshapeOp{},
                       {node.inputs[0], rewriter.Integers(target)});
}

// A constant of one element becomes a scalar, if the result keeps its rank.
ValueId UseScalars(const ir::Node& node, Rewriter& rewriter) {
  if (!node.op.traits().elementwise) return kNoValue;
  const Fact& output = rewriter.fact(node.outputs[0]);
  // The constant may be what gives the shape, as the first input of Clip does.
  if (output.shape && Product(output.dims()) == 1) return kNoValue;
  const auto is_single = [&](ValueId input) {
    const Fact& fact = rewriter.fact(input);
    return fact.constant && fact.constant->size() == 1 && fact.rank() > 0;
  };
  const auto gives_rank = [&](ValueId input) {
    const Fact& fact = rewriter.fact(input);
    return !is_single(input) && fact.shape && output.shape &&
           fact.rank() == output.rank();
  };
  if (std::ranges::none_of(node.inputs, is_single) ||
      std::ranges::none_of(node.inputs, gives_rank)) {
    return kNoValue;
  }
  ValueIds inputs = node.inputs;
  for (ValueId& input : inputs) {
    if (is_single(input)) {
      input = rewriter.Constant(rewriter.fact(input).constant->Reshaped({}));
    }
  }
  return rewriter.Emit(node.op, inputs);
}

}  // namespace

Status Simplify(ir::Graph& graph, const PassContext& context) {
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    for (const Simplification simplify :
         {SkipIfSame, SkipLoneConcat, SkipCopy, UseLeakyRelu, StatePermutation,
          CopyExtents, UseScalars}) {
      const ValueId result = simplify(graph.node(id), builder);
      if (result != kNoValue) return Replacement{{result}};
    }
    return Replacement();
  });
}

}  // namespace tenon::passes
