#include <algorithm>
#include <utility>

#include "ops/core/expected_shape.h"
#include "ops/norm/batch_normalization_op.h"
#include "ops/shape/flatten_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"

namespace tenon::ops {
namespace {

constexpr size_t kOldOutputs = 5;

bool WantsAnyFrom(const Draft& node, size_t first) {
  return first < node.wanted.size() &&
         std::ranges::count(node.wanted.slice(first), true) > 0;
}

}  // namespace

Status InferBatchNormalization(const Infer<BatchNormalizationOp>& node) {
  const Dim channels = node.in.x.rank() > 1 ? node.in.x.dims()[1] : 1;
  TENON_TRY(ExpectShape("scale", &node.in.scale, {channels}));
  TENON_TRY(ExpectShape("B", &node.in.b, {channels}));
  TENON_TRY(ExpectShape("input_mean", &node.in.input_mean, {channels}));
  TENON_TRY(ExpectShape("input_var", &node.in.input_var, {channels}));
  node.out.y.shape = node.in.x.shape;
  for (Fact* running : {node.out.running_mean, node.out.running_var}) {
    if (running == nullptr) continue;
    if (!node.op.training_mode) {
      return Invalid("the running mean and variance need training_mode=1");
    }
    running->shape = Dims{channels};
  }
  return Ok();
}

Result<ValueIds> TrainUnlessTest(Draft node, Rewriter& rewriter) {
  const bool is_test = node.attributes.Get<int64_t>("is_test") != 0;
  if (is_test && WantsAnyFrom(node, 1))
    return Invalid("outputs beyond Y need is_test=0");
  const size_t count = node.wanted.size();
  node.wanted.resize(kOldOutputs);
  node.wanted[1] = !is_test;
  ValueIds outputs = rewriter.Finish(std::move(node));
  outputs.resize(count, kNoValue);
  return outputs;
}

Result<ValueIds> FlattenPositionsToChannels(Draft node, Rewriter& rewriter) {
  const Fact& scale = rewriter.fact(node.inputs[1]);
  if (node.attributes.Get<int64_t>("spatial") != 0 ||
      (scale.shape && scale.rank() == 1)) {
    return rewriter.Finish(std::move(node));
  }
  const ValueId x_shape = rewriter.Emit(ShapeOp{}, {node.inputs[0]});
  const ValueId scale_shape = rewriter.Emit(ShapeOp{}, {node.inputs[1]});
  node.inputs[0] = rewriter.Emit(FlattenOp{.axis = 1}, {node.inputs[0]});
  for (size_t i = 1; i < node.inputs.size(); ++i) {
    node.inputs[i] =
        rewriter.Emit(ReshapeOp{}, {node.inputs[i], rewriter.Integers({-1})});
  }
  ValueIds outputs = rewriter.Finish(node);
  for (size_t i = 0; i < node.wanted.size(); ++i) {
    if (!node.wanted[i]) continue;
    outputs[i] = rewriter.Emit(ReshapeOp{.allowzero = true},
                               {outputs[i], i == 0 ? x_shape : scale_shape});
  }
  return outputs;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): all upgrades take it so.
Result<ValueIds> TrainIfStatisticsAreWanted(Draft node, Rewriter& rewriter) {
  BatchNormalizationOp op = {.epsilon = node.attributes.Get<float>("epsilon"),
                             .momentum = node.attributes.Get<float>("momentum"),
                             .training_mode = WantsAnyFrom(node, 1)};
  const SmallVector<bool> wanted = {true, op.training_mode, op.training_mode};
  ValueIds outputs = rewriter.Emit(op, node.inputs, wanted);
  if (WantsAnyFrom(node, wanted.size())) {
    // With no momentum, the running statistics are the batch's own.
    op.momentum = 0;
    outputs.append(rewriter.Emit(op, node.inputs, wanted).slice(1));
  }
  outputs.resize(node.wanted.size(), kNoValue);
  return outputs;
}

}  // namespace tenon::ops
