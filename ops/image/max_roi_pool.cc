#include "ops/image/max_roi_pool_op.h"

namespace tenon::ops {

Status InferMaxRoiPool(const Infer<MaxRoiPoolOp>& node) {
  const Dims& rois = node.in.rois.dims();
  const std::span<const int64_t> bins = node.op.pooled_shape;
  if (Conflict(rois[1], 5)) {
    return Invalid("rois must have shape ", Dims{rois[0], 5}, ", not ", rois);
  }
  if (bins.size() != 2) {
    return Invalid("pooled_shape must have 2 values, but it is ", bins);
  }
  node.out.y.shape = Dims{rois[0], node.in.x.dims()[1], bins[0], bins[1]};
  return Ok();
}

}  // namespace tenon::ops
