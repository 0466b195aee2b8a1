#include <utility>

#include "ops/math/div_op.h"
#include "ops/norm/channel_groups.h"
#include "ops/norm/group_normalization_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/expand_op.h"

namespace tenon::ops {

Status InferGroupNormalization(const Infer<GroupNormalizationOp>& node) {
  return InferGroupedChannels(node, node.in.x.dims()[1]);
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
