#include "ops/image/axis_mapping.h"

#include <cmath>

namespace tenon::ops {
namespace {

using Transformation = ResampleOp::CoordinateTransformationMode;

}  // namespace

double AxisMapping::Position(int64_t pixel) const {
  const double x = pixel;
  const double last = output - 1;
  switch (op.coordinate_transformation_mode) {
    case Transformation::kPytorchHalfPixel:
      if (output == 1) return 0;
      [[fallthrough]];
    case Transformation::kHalfPixel:
      return (x + 0.5) * input / length - 0.5;
    case Transformation::kHalfPixelSymmetric:
      return (x + 0.5 + (length - output) / 2) * input / length - 0.5;
    case Transformation::kAlignCorners:
      // The conformance suite leaves a scaled extent unrounded here.
      return output == 1 ? 0
                         : x * (input - 1) / (is_scaled ? length - 1 : last);
    case Transformation::kAsymmetric:
      return x * input / length;
    case Transformation::kTfHalfPixelForNn:
      return (x + 0.5) * input / length;
    case Transformation::kTfCropAndResize:
      if (output == 1) return (start + end) * (input - 1) / 2;
      return (start * (last - x) + end * x) * (input - 1) / last;
  }
}

bool AxisMapping::Misses(int64_t pixel) const {
  if (op.coordinate_transformation_mode != Transformation::kTfCropAndResize) {
    return false;
  }
  const double position = Position(pixel);
  return !(position >= 0 && position <= input - 1);
}

double AxisMapping::Source(int64_t pixel) const {
  if (Misses(pixel)) return 0;
  const double position = Position(pixel);
  if (op.mode != ResampleOp::Mode::kNearest) return position;
  switch (op.nearest_mode) {
    case ResampleOp::NearestMode::kRoundPreferFloor:
      return std::ceil(position - 0.5);
    case ResampleOp::NearestMode::kRoundPreferCeil:
      return std::floor(position + 0.5);
    case ResampleOp::NearestMode::kFloor:
      return std::floor(position);
    case ResampleOp::NearestMode::kCeil:
      return std::ceil(position);
    case ResampleOp::NearestMode::kCeilIfShrinking:
      return length < input ? std::ceil(position) : std::floor(position);
  }
}

}  // namespace tenon::ops
