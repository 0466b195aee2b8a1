#include "ops/image/resampled_axes.h"

#include <algorithm>
#include <utility>

#include "ops/image/axis_mapping.h"
#include "ops/image/interpolated.h"
#include "ops/image/resized_shape.h"
#include "ops/shared/narrow_float.h"

namespace tenon::ops {
namespace {

bool Crops(const ResampleOp& op) {
  return op.coordinate_transformation_mode ==
         ResampleOp::CoordinateTransformationMode::kTfCropAndResize;
}

AxisMapping MappingOf(const Call<ResampleOp>& call,
                      const SmallVector<ResizedExtent>& extents, size_t index) {
  const auto& [x, roi, scales, sizes] = call.in;
  const auto& [axis, extent, length, inexact_scale] = extents[index];
  AxisMapping mapping = {.op = call.op,
                         .input = x.shape()[axis],
                         .output = extent.number(),
                         .length = length,
                         .inexact_scale = inexact_scale,
                         .is_float64 = x.type() == ElementType::kFloat64};
  if (Crops(call.op) && roi != nullptr && roi->size() > 0) {
    const auto bound = [&](size_t i) -> double {
      if (IsNarrowFloat(roi->type()))
        return FloatFormat::Of(roi->type())
            .Decode(reinterpret_cast<const uint16_t*>(roi->raw())[i]);
      return roi->type() == ElementType::kFloat64 ? roi->data<double>()[i]
                                                  : roi->data<float>()[i];
    };
    mapping.start = bound(index);
    mapping.end = bound(extents.size() + index);
  }
  return mapping;
}

Result<ResizeTable> TableOf(const AxisMapping& mapping) {
  const ResampleOp& op = mapping.op;
  const double shrinkage = std::max(mapping.input / mapping.length, 1.0);
  return ResizeTable::Make(
      mapping.input, mapping.output,
      {.filter = {FilterKindOf(op.mode), op.cubic_coeff_a},
       .stretch = op.antialias ? shrinkage : 1,
       .drops_outside = op.exclude_outside},
      [&](int64_t pixel) { return mapping.Source(pixel); });
}

// Positions only rise or only fall, so those that miss are at the two ends.
void AddMargins(const AxisMapping& mapping, size_t axis,
                std::vector<Margin>& margins) {
  int64_t begin = 0;
  int64_t end = mapping.output;
  while (begin < end && mapping.Misses(begin)) ++begin;
  while (begin < end && mapping.Misses(end - 1)) --end;
  if (begin > 0) margins.push_back({axis, 0, begin});
  if (end < mapping.output) margins.push_back({axis, end, mapping.output});
}

Result<SmallVector<ResizedExtent>> ExtentsOf(const Call<ResampleOp>& call) {
  const auto fact = [](const Tensor* list) {
    return list != nullptr ? Fact::Of(*list) : Fact{.shape = Dims{0}};
  };
  const Fact scales = fact(call.in.scales);
  const Fact sizes = fact(call.in.sizes);
  return ResizedExtents(
      ToDims(call.in.x.shape()), call.op.axes, &scales, &sizes,
      static_cast<AspectPolicy>(call.op.keep_aspect_ratio_policy));
}

// Where scales are too near 1 to change any extent, ONNX Runtime copies the
// input. So does PyTorch, except in a plain cubic and a 1-D `nearest`.
bool IsCopy(const Call<ResampleOp>& call) {
  const ResampleOp& op = call.op;
  if (call.in.x.shape() != call.out.y.shape() || Crops(op)) return false;
  if (op.mode == ResampleOp::Mode::kNearest) return call.in.x.rank() > 3;
  return op.mode == ResampleOp::Mode::kLinear;
}

}  // namespace

Result<ResampledAxes> ResampledAxes::Of(const Call<ResampleOp>& call) {
  TENON_ASSIGN(const SmallVector<ResizedExtent> extents, ExtentsOf(call));
  ResampledAxes resampled;
  if (IsCopy(call)) return resampled;
  for (size_t axis = 0; axis < call.in.x.rank(); ++axis) {
    const auto* found = std::ranges::find(extents, axis, &ResizedExtent::axis);
    if (found == extents.end()) continue;
    const AxisMapping mapping =
        MappingOf(call, extents, found - extents.begin());
    // With `antialias`, PyTorch and ONNX Runtime decide for each axis.
    const bool is_skipped =
        call.op.antialias && !Crops(call.op) && mapping.input == mapping.output;
    if (mapping.is_identity() || is_skipped) continue;
    TENON_ASSIGN(ResizeTable table, TableOf(mapping));
    resampled.axes.push_back({axis, std::move(table)});
    AddMargins(mapping, axis, resampled.margins);
  }
  return resampled;
}

}  // namespace tenon::ops
