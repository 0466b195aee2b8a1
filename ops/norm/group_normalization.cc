#include <utility>

#include "ops/core/expected_shape.h"
#include "ops/math/div_op.h"
#include "ops/norm/group_normalization_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/expand_op.h"

namespace tenon::ops {

Status InferGroupNormalization(const Infer<GroupNormalizationOp>& node) {
  const Dim channels = node.in.x.dims()[1];
  if (channels.is_number() && channels.number() % node.op.num_groups != 0) {
    return Invalid("cannot divide ", channels, " channels into ",
                   node.op.num_groups, " equal groups");
  }
  TENON_TRY(ExpectShape("scale", &node.in.scale, {channels}));
  TENON_TRY(ExpectShape("bias", &node.in.bias, {channels}));
  node.out.y.shape = node.in.x.shape;
  return Ok();
}

Result<ValueIds> RepeatForEachChannel(Draft node, Rewriter& rewriter) {
  const int64_t groups = node.attributes.Get<int64_t>("num_groups");
  const ValueId channels =
      rewriter.Emit(ShapeOp{.start = 1, .end = 2}, {node.inputs[0]});
  const ValueId group_size =
      rewriter.Emit(DivOp{}, {channels, rewriter.Integers({groups})});
  for (ValueId* vector : {&node.inputs[1], &node.inputs[2]}) {
    const Fact& given = rewriter.fact(*vector);
    if (given.shape &&
        (given.rank() != 1 || Conflict(given.dims()[0], groups))) {
      return Invalid("before opset 21, scale and bias must have shape ",
                     Dims{groups}, ", one value for each group, not ",
                     given.dims());
    }
    const ValueId column =
        rewriter.Emit(ReshapeOp{}, {*vector, rewriter.Integers({groups, 1})});
    const ValueId table = rewriter.Emit(ExpandOp{}, {column, group_size});
    *vector = rewriter.Emit(ReshapeOp{}, {table, rewriter.Integers({-1})});
  }
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops
