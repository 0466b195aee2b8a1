// The upgrade to opset 8, where Max, Min, Sum and Mean took up broadcasting.

#include <algorithm>
#include <utility>

#include "ops/core/definition.h"

namespace tenon::ops {

Result<ValueIds> RequireOneShape(Draft node, Rewriter& rewriter) {
  const Fact& first = rewriter.fact(node.inputs[0]);
  const auto may_be_equal = [](Dim a, Dim b) { return !Conflict(a, b); };
  for (const ValueId input : node.inputs) {
    const Fact& other = rewriter.fact(input);
    if (first.shape && other.shape &&
        !std::ranges::equal(first.dims(), other.dims(), may_be_equal)) {
      return Invalid("the shapes ", first.dims(), " and ", other.dims(),
                     " differ, which needs opset 8");
    }
  }
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops
