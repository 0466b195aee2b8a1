// The upgrade to opset 13 that Softmax, LogSoftmax and Hardmax share.

#include <utility>

#include "ops/core/definition.h"
#include "ops/shape/flatten_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"

namespace tenon::ops {

Result<ValueIds> FlattenAroundAxis(Draft node, Rewriter& rewriter) {
  const ValueId input = node.inputs[0];
  const int64_t axis = node.attributes.Get<int64_t>("axis");
  node.attributes.Set("axis", -1);

  bool is_last = axis == -1;
  if (const Fact& fact = rewriter.fact(input); fact.shape) {
    TENON_ASSIGN(const size_t index, ResolveAxis(axis, fact.rank()));
    is_last = index + 1 == fact.rank();
  }
  if (is_last) return rewriter.Finish(std::move(node));

  node.inputs[0] = rewriter.Emit(FlattenOp{.axis = axis}, {input});
  const ValueId rows = rewriter.Finish(std::move(node))[0];
  const ValueId shape = rewriter.Emit(ShapeOp{}, {input});
  return ValueIds{rewriter.Emit(ReshapeOp{.allowzero = true}, {rows, shape})};
}

}  // namespace tenon::ops
