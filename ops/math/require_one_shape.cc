// The upgrade to opset 8, where Max, Min, Sum and Mean took up broadcasting.

#include <utility>

#include "ops/core/definition.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

Result<ValueIds> RequireOneShape(Draft node, Rewriter& rewriter) {
  const Fact& first = rewriter.fact(node.inputs[0]);
  for (const ValueId input : node.inputs) {
    const Fact& other = rewriter.fact(input);
    if (first.shape && other.shape && !MayBeEqual(first.dims(), other.dims())) {
      return Invalid("the shapes ", first.dims(), " and ", other.dims(),
                     " differ, which needs opset 8");
    }
  }
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops
