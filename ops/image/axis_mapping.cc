#include "ops/image/axis_mapping.h"

#include <algorithm>
#include <cmath>

namespace tenon::ops {
namespace {

using Transformation = ResampleOp::CoordinateTransformationMode;

// Positions this close count as the same. ONNX Runtime allows as much in a tie
// between two pixels.
constexpr double kSlack = 1e-6;

// From here on a float32 cannot hold a pixel's center.
constexpr double kFarthestFloat = 0x1p23;

// PyTorch and ONNX Runtime work out positions in float32, each in its own way.
// The median of theirs and the exact one is what they give where they agree,
// and is never less accurate than either.
double Median(const AxisMapping& axis, double exact, float by_pytorch,
              float by_onnxruntime) {
  if (axis.is_float64 || std::max(axis.input, axis.output) > kFarthestFloat) {
    return exact;
  }
  const auto [low, high] = std::minmax(by_pytorch, by_onnxruntime);
  const double median = std::clamp<double>(exact, low, high);
  // So small a slip matters only where it picks another pixel.
  const bool blends = axis.op.mode != ResampleOp::Mode::kNearest;
  return blends && std::abs(median - exact) < kSlack ? exact : median;
}

// A distance on the output, in pixels of the input.
double Unscaled(const AxisMapping& axis, double distance) {
  if (axis.inexact_scale != 0) {
    return static_cast<float>(distance / axis.inexact_scale);
  }
  const auto x = static_cast<float>(distance);
  return Median(axis, distance * axis.input / axis.length,
                x * static_cast<float>(axis.input / axis.length),
                x / static_cast<float>(axis.length / axis.input));
}

// The position if the first pixels coincide, and so do the last.
double Aligned(const AxisMapping& axis, double pixel) {
  if (axis.output == 1) return 0;
  const auto x = static_cast<float>(pixel);
  const auto span = static_cast<float>(axis.input - 1);
  const auto steps = static_cast<float>(axis.output - 1);
  return Median(axis, pixel * (axis.input - 1) / (axis.output - 1),
                x * (span / steps), x * span / steps);
}

}  // namespace

double AxisMapping::Position(int64_t pixel) const {
  const double x = pixel;
  const double last = output - 1;
  switch (op.coordinate_transformation_mode) {
    case Transformation::kPytorchHalfPixel:
      if (output == 1) return 0;
      [[fallthrough]];
    case Transformation::kHalfPixel:
      return Unscaled(*this, x + 0.5) - 0.5;
    case Transformation::kHalfPixelSymmetric:
      return Unscaled(*this, x - last / 2) + (input - 1) / 2.0;
    case Transformation::kAlignCorners:
      return Aligned(*this, x);
    case Transformation::kAsymmetric:
      return Unscaled(*this, x);
    case Transformation::kTfHalfPixelForNn:
      return Unscaled(*this, x + 0.5);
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
      return std::ceil(position - 0.5 - kSlack);
    case ResampleOp::NearestMode::kRoundPreferCeil:
      return std::floor(position + 0.5 + kSlack);
    case ResampleOp::NearestMode::kFloor:
      return std::floor(position);
    case ResampleOp::NearestMode::kCeil:
      return std::ceil(position);
    case ResampleOp::NearestMode::kCeilIfShrinking:
      return length < input ? std::ceil(position) : std::floor(position);
  }
}

}  // namespace tenon::ops
