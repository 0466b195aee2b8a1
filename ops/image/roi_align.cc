#include <utility>

#include "ops/image/roi_align_op.h"

namespace tenon::ops {

Status InferRoiAlign(const Infer<RoiAlignOp>& node) {
  const Dims& rois = node.in.rois.dims();
  const Dim regions = node.in.batch_indices.dims()[0];
  if (Conflict(rois[0], regions) || Conflict(rois[1], 4)) {
    return Invalid("rois must have shape ", Dims{regions, 4}, ", not ", rois);
  }
  node.out.y.shape = Dims{Unify(rois[0], regions), node.in.x.dims()[1],
                          node.op.output_height, node.op.output_width};
  return Ok();
}

Result<ValueIds> KeepRegionsUnshifted(Draft node, Rewriter& rewriter) {
  node.attributes.Set("coordinate_transformation_mode", "output_half_pixel");
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops
