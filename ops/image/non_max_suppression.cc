#include <string_view>

#include "ops/image/non_max_suppression_op.h"

namespace tenon::ops {
namespace {

// Exporters write a scalar with any rank, and leave one out by making it empty.
Status CheckScalar(std::string_view name, const Fact* input) {
  const Dim size = input != nullptr ? Product(input->dims()) : 0;
  if (!size.is_number() || size.number() <= 1) return Ok();
  return Invalid(name, " must be a scalar, but its shape is ", input->dims());
}

}  // namespace

Status InferNonMaxSuppression(const Infer<NonMaxSuppressionOp>& node) {
  const Dims& boxes = node.in.boxes.dims();
  const Dims& scores = node.in.scores.dims();
  if (Conflict(boxes[0], scores[0]) || Conflict(boxes[1], scores[2]) ||
      Conflict(boxes[2], 4)) {
    return Invalid("scores of shape ", scores, " need boxes of shape ",
                   Dims{scores[0], scores[2], 4}, ", not ", boxes);
  }
  TENON_TRY(CheckScalar("max_output_boxes_per_class",
                        node.in.max_output_boxes_per_class));
  TENON_TRY(CheckScalar("iou_threshold", node.in.iou_threshold));
  TENON_TRY(CheckScalar("score_threshold", node.in.score_threshold));
  node.out.selected_indices.shape = Dims{Dim::Unknown(), 3};
  return Ok();
}

}  // namespace tenon::ops
