// Which boxes NonMaxSuppression considers, and when one hides another.

#ifndef TENON_OPS_IMAGE_SUPPRESSION_RULES_H_
#define TENON_OPS_IMAGE_SUPPRESSION_RULES_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "ops/core/kernel.h"
#include "ops/image/non_max_suppression_op.h"
#include "ops/shared/host_device.h"
#include "ops/shared/rounded_product.h"

namespace tenon::ops {

struct alignas(16) Box {
  TENON_HOST_DEVICE float area() const {
    return RoundedProduct(right - left, bottom - top);
  }

  float left;
  float top;
  float right;
  float bottom;
};

struct SuppressionRules {
  static Result<SuppressionRules> Of(const Call<NonMaxSuppressionOp>& call) {
    const SuppressionRules rules = {
        .centered = call.op.center_point_box,
        .most_boxes =
            ScalarOf<int64_t>(call.in.max_output_boxes_per_class).value_or(0),
        .most_overlap = ScalarOf<float>(call.in.iou_threshold).value_or(0),
        .score_threshold = ScalarOf<float>(call.in.score_threshold)};
    if (rules.most_overlap >= 0 && rules.most_overlap <= 1) return rules;
    return Invalid("iou_threshold must be from 0 to 1, not ",
                   rules.most_overlap);
  }

  TENON_HOST_DEVICE bool Admits(float score) const {
    return score_threshold ? score > *score_threshold : !std::isnan(score);
  }

  // Overlaps stay the same if x and y trade places, so their order is ignored.
  TENON_HOST_DEVICE Box BoxOf(const float* box) const {
    if (centered) {
      return {box[0] - box[2] / 2, box[1] - box[3] / 2, box[0] + box[2] / 2,
              box[1] + box[3] / 2};
    }
    return {std::min(box[0], box[2]), std::min(box[1], box[3]),
            std::max(box[0], box[2]), std::max(box[1], box[3])};
  }

  // By their intersection over their union.
  TENON_HOST_DEVICE bool Hides(const Box& a, const Box& b) const {
    const Box common = {std::max(a.left, b.left), std::max(a.top, b.top),
                        std::min(a.right, b.right),
                        std::min(a.bottom, b.bottom)};
    // With no branch, a loop over boxes is vectorised.
    const bool meet =
        !(common.right <= common.left) & !(common.bottom <= common.top);
    const float overlap = common.area() / (a.area() + b.area() - common.area());
    return meet & (overlap > most_overlap);
  }

  bool centered;
  int64_t most_boxes;
  float most_overlap;
  std::optional<float> score_threshold;

 private:
  template <typename T>
  static std::optional<T> ScalarOf(const Tensor* input) {
    if (input == nullptr || input->size() == 0) return std::nullopt;
    return *input->data<T>();
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_IMAGE_SUPPRESSION_RULES_H_
