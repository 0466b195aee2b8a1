// The upgrade to opset 11 that ArgMax and ArgMin share.

#include <cstdint>
#include <utility>

#include "ops/core/definition.h"

namespace tenon::ops {

Result<ValueIds> AnswerForScalar(Draft node, Rewriter& rewriter) {
  const int64_t axis = node.attributes.Get<int64_t>("axis");
  if (rewriter.fact(node.inputs[0]).shape != Dims{} ||
      (axis != 0 && axis != -1)) {
    return rewriter.Finish(std::move(node));
  }
  return ValueIds{rewriter.Constant(Tensor::Scalar<int64_t>(0))};
}

}  // namespace tenon::ops
