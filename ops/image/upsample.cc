#include <string>
#include <utility>
#include <vector>

#include "ops/image/resample_op.h"
#include "ops/image/resized_shape.h"
#include "ops/image/upsample_op.h"

namespace tenon::ops {

Status InferUpsample(const Infer<UpsampleOp>& node) {
  const auto& [x, scales] = node.in;
  TENON_ASSIGN(
      const SmallVector<ResizedExtent> resized,
      ResizedExtents(x.dims(), {}, &scales, nullptr, AspectPolicy::kStretch));
  Dims& y = node.out.y.shape.emplace();
  for (const ResizedExtent& each : resized) y.push_back(each.extent);
  return Ok();
}

Result<ValueIds> ExpandUpsample(const Expansion<UpsampleOp>& node,
                                Rewriter& rewriter) {
  const ResampleOp op = {
      .mode = node.op.mode == UpsampleOp::Mode::kNearest
                  ? ResampleOp::Mode::kNearest
                  : ResampleOp::Mode::kLinear,
      .coordinate_transformation_mode =
          ResampleOp::CoordinateTransformationMode::kAsymmetric,
      .nearest_mode = ResampleOp::NearestMode::kFloor};
  return ValueIds{rewriter.Emit(op, {node.in.x, kNoValue, node.in.scales})};
}

Result<ValueIds> ListScales(Draft node, Rewriter& rewriter) {
  Attributes& attributes = node.attributes;
  attributes.Set("scales",
                 std::vector<float>{1, 1, attributes.Get<float>("height_scale"),
                                    attributes.Get<float>("width_scale")});
  if (attributes.Get<std::string>("mode") == "bilinear") {
    attributes.Set("mode", "linear");
  }
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops
