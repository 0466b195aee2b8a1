// What the inputs of Resize mean for each axis.

#ifndef TENON_OPS_IMAGE_RESIZED_SHAPE_H_
#define TENON_OPS_IMAGE_RESIZED_SHAPE_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/core/definition.h"

namespace tenon::ops {

// Every spec lists the values of `keep_aspect_ratio_policy` in this order.
enum class AspectPolicy : uint8_t { kStretch, kNotLarger, kNotSmaller };

struct ResizedExtent {
  size_t axis;
  Dim extent;
  // The input's extent times the scale, before it is rounded to `extent`. Only
  // if that is a number.
  double length = 0;
  // A scale that float32 holds only nearly, such as 0.7 or 1/3, or else 0.
  // Arithmetic with it rounds to float32, as ONNX Runtime's does. That cancels
  // its error, so that 10 pixels times 0.7 are 7, as they are in PyTorch.
  float inexact_scale = 0;
};

// One for each of `axes`, or for every axis. An empty `scales` or `sizes` is
// the same as none.
Result<SmallVector<ResizedExtent>> ResizedExtents(const Dims& x,
                                                  std::span<const int64_t> axes,
                                                  const Fact* scales,
                                                  const Fact* sizes,
                                                  AspectPolicy policy);

// A crop's bounds along this many axes. None at all stand for the whole input.
Status CheckCrop(const Fact* roi, size_t axes);

// The relation of an operator with Resize's inputs and attributes.
template <typename O>
Status InferResized(const Infer<O>& node) {
  const auto& [x, roi, scales, sizes] = node.in;
  if (x.type.element == ElementType::kString &&
      node.op.mode != O::Mode::kNearest) {
    return Invalid("strings cannot be interpolated");
  }
  TENON_ASSIGN(const SmallVector<ResizedExtent> resized,
               ResizedExtents(x.dims(), node.op.axes, scales, sizes,
                              static_cast<AspectPolicy>(
                                  node.op.keep_aspect_ratio_policy)));
  if (node.op.coordinate_transformation_mode ==
      O::CoordinateTransformationMode::kTfCropAndResize) {
    TENON_TRY(CheckCrop(roi, resized.size()));
  }
  Dims& y = node.out.y.shape.emplace(x.dims());
  for (const ResizedExtent& each : resized) y[each.axis] = each.extent;
  return Ok();
}

}  // namespace tenon::ops

#endif  // TENON_OPS_IMAGE_RESIZED_SHAPE_H_
