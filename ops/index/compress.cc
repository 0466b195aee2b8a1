#include <algorithm>

#include "ops/index/compress_op.h"
#include "ops/index/optional_axis.h"

namespace tenon::ops {

Status InferCompress(const Infer<CompressOp>& node) {
  const std::optional<Tensor>& condition = node.in.condition.constant;
  const Dim count = condition
                        ? std::ranges::count(condition->values<bool>(), true)
                        : Dim::Unknown();
  node.out.output.shape = WithExtent(node.in.input.dims(), node.op.axis, count);
  return Ok();
}

}  // namespace tenon::ops
