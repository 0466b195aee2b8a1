#include "ops/image/resample_op.h"
#include "ops/image/resized_shape.h"

namespace tenon::ops {

Status InferResample(const Infer<ResampleOp>& node) {
  return InferResized(node);
}

bool PermuteResample(const Permuting<ResampleOp>& node,
                     Rewriter& /*rewriter*/) {
  std::vector<int64_t>& axes = node.op.axes;
  if (!MarkAxes(axes, node.perm.size()).ok()) return false;
  axes = axes.empty() ? std::vector(node.perm.begin(), node.perm.end())
                      : PermutedAxes(axes, node.perm);
  return true;
}

}  // namespace tenon::ops
