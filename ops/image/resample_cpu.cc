#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/cpu/resample/resize.h"
#include "ops/image/axis_mapping.h"
#include "ops/image/interpolated.h"
#include "ops/image/resample_op.h"
#include "ops/image/resized_shape.h"

namespace tenon::ops {
namespace {

// Output pixels [begin, end) along an axis, which a crop puts off the input.
struct Margin {
  size_t axis;
  int64_t begin;
  int64_t end;
};

struct ResamplePlan {
  cpu::Resizing resizing;
  std::vector<Margin> margins;
  bool blends;
  size_t scratch_bytes = 0;
};

AxisMapping MappingOf(const Call<ResampleOp>& call,
                      const SmallVector<ResizedExtent>& extents, size_t index) {
  const auto& [x, roi, scales, sizes] = call.in;
  const auto& [axis, extent, length] = extents[index];
  AxisMapping mapping = {.op = call.op,
                         .input = x.shape()[axis],
                         .output = extent.number(),
                         .length = length,
                         .is_scaled = scales != nullptr && scales->size() > 0};
  if (call.op.coordinate_transformation_mode ==
          ResampleOp::CoordinateTransformationMode::kTfCropAndResize &&
      roi != nullptr && roi->size() > 0) {
    const auto bound = [&](size_t i) -> double {
      return roi->type() == ElementType::kFloat64 ? roi->data<double>()[i]
                                                  : roi->data<float>()[i];
    };
    mapping.start = bound(index);
    mapping.end = bound(extents.size() + index);
  }
  return mapping;
}

Result<cpu::ResizeTable> TableOf(const AxisMapping& mapping) {
  const ResampleOp& op = mapping.op;
  const double shrinkage = std::max(mapping.input / mapping.length, 1.0);
  return cpu::ResizeTable::Make(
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

// Each element is seen as `parts` of them, along a last axis of their own.
Result<ResamplePlan> MakePlan(const Call<ResampleOp>& call, int64_t parts) {
  TENON_ASSIGN(const SmallVector<ResizedExtent> extents, ExtentsOf(call));
  std::vector<cpu::ResizedAxis> axes;
  std::vector<Margin> margins;
  for (size_t axis = 0; axis < call.in.x.rank(); ++axis) {
    const auto* found = std::ranges::find(extents, axis, &ResizedExtent::axis);
    if (found == extents.end()) continue;
    const AxisMapping mapping =
        MappingOf(call, extents, found - extents.begin());
    if (mapping.is_identity()) continue;
    TENON_ASSIGN(cpu::ResizeTable table, TableOf(mapping));
    axes.push_back({axis, std::move(table)});
    AddMargins(mapping, axis, margins);
  }
  const bool blends =
      !axes.empty() && call.op.mode != ResampleOp::Mode::kNearest;
  Shape shape = call.in.x.shape();
  shape.push_back(parts);
  return ResamplePlan{cpu::Resizing(shape, std::move(axes)), std::move(margins),
                      blends};
}

void FillMargins(const std::vector<Margin>& margins, const void* value,
                 Tensor& y) {
  const size_t size = SizeOf(y.type());
  for (const auto& [axis, begin, end] : margins) {
    const auto [outer, extent, inner] = SplitAt(y.shape(), axis);
    for (int64_t line = 0; line < outer; ++line) {
      std::byte* target = y.mutable_raw() + line * extent * inner * size;
      for (int64_t i = begin * inner; i < end * inner; ++i) {
        std::memcpy(target + i * size, value, size);
      }
    }
  }
}

}  // namespace

template <typename T>
class ResampleCpu {
 public:
  using Plan = ResamplePlan;

  Result<Plan> Reshape(const Call<ResampleOp>& call) const {
    TENON_ASSIGN(Plan plan, MakePlan(call, PartsOf<T>::kCount));
    if (!plan.blends) return plan;
    const int64_t between = plan.resizing.scratch_elements();
    plan.scratch_bytes =
        std::is_integral_v<T>
            ? (call.in.x.size() + call.out.y.size() + between) * sizeof(double)
            : between * sizeof(Part);
    return plan;
  }

  Status Run(const Call<ResampleOp>& call, const Plan& plan) const {
    const Tensor& x = call.in.x;
    Tensor& y = call.out.y;
    if (!plan.blends) {
      plan.resizing.Pick(x.raw(), y.mutable_raw(), sizeof(Part), call.pool);
    } else if constexpr (std::is_integral_v<T>) {
      BlendInDouble(call, plan.resizing);
    } else if constexpr (std::is_floating_point_v<Part>) {
      plan.resizing.Blend(reinterpret_cast<const Part*>(x.raw()),
                          reinterpret_cast<Part*>(y.mutable_raw()),
                          reinterpret_cast<Part*>(call.scratch), call.pool);
    }
    const T outside = ElementOf(call.op.extrapolation_value);
    FillMargins(plan.margins, &outside, y);
    return Ok();
  }

 private:
  using Part = PartsOf<T>::Part;

  static T ElementOf(double value) {
    if constexpr (std::is_integral_v<T>) {
      return Saturate<T>(std::rint(value));
    } else if constexpr (std::is_floating_point_v<Part>) {
      return T{static_cast<Part>(value)};
    } else {
      return T();
    }
  }

  static void BlendInDouble(const Call<ResampleOp>& call,
                            const cpu::Resizing& resizing) {
    double* const x = reinterpret_cast<double*>(call.scratch);
    double* const y = std::copy_n(call.in.x.data<T>(), call.in.x.size(), x);
    double* const end = y + call.out.y.size();
    resizing.Blend(x, y, end, call.pool);
    std::transform(y, end, call.out.y.mutable_data<T>(), ElementOf);
  }
};

}  // namespace tenon::ops
