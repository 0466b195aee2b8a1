#include <string>
#include <utility>

#include "ops/image/resample_op.h"
#include "ops/image/resize_op.h"
#include "ops/image/resized_shape.h"

namespace tenon::ops {

Status InferResize(const Infer<ResizeOp>& node) { return InferResized(node); }

// Resample's attributes and their values have the names of Resize's.
Result<ValueIds> ExpandResize(const Expansion<ResizeOp>& node,
                              Rewriter& rewriter) {
  const auto& [x, roi, scales, sizes] = node.in;
  return ValueIds{
      rewriter.Emit(Op(ResampleOp::kDef, Op(node.op).attributes()),
                    {x, OrNone(roi), OrNone(scales), OrNone(sizes)})};
}

Result<ValueIds> KeepAsymmetricCoordinates(Draft node, Rewriter& rewriter) {
  node.attributes.Set("coordinate_transformation_mode", "asymmetric");
  node.attributes.Set("nearest_mode", "ceil_if_shrinking");
  return ValueIds{rewriter.Emit(Op(ResampleOp::kDef, node.attributes),
                                {node.inputs[0], kNoValue, node.inputs[1]})};
}

Result<ValueIds> KeepHalfPixelForNearest(Draft node, Rewriter& rewriter) {
  if (node.attributes.Get<std::string>("coordinate_transformation_mode") !=
      "tf_half_pixel_for_nn") {
    return rewriter.Finish(std::move(node));
  }
  return ValueIds{
      rewriter.Emit(Op(ResampleOp::kDef, node.attributes), node.inputs)};
}

}  // namespace tenon::ops
