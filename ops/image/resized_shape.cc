#include "ops/image/resized_shape.h"

#include <bit>
#include <cmath>
#include <optional>
#include <string_view>

#include "ops/tensor/stated_shape.h"

namespace tenon::ops {
namespace {

using Extents = SmallVector<ResizedExtent>;

// Above any tensor's extent, and within int64_t.
constexpr double kLongest = 0x1p60;

Dim LengthOf(const Fact* list) {
  return list != nullptr ? Product(list->dims()) : 0;
}

Status CheckLength(std::string_view name, const Fact& list, int64_t length) {
  if (!Conflict(LengthOf(&list), length)) return Ok();
  return Invalid(name, " must have ", length, " values, but its shape is ",
                 list.dims());
}

Status SetLength(ResizedExtent& resized, double length, double rounded) {
  if (length > kLongest) {
    return Invalid("axis ", resized.axis, " cannot grow to ", length);
  }
  resized.length = length;
  resized.extent = static_cast<int64_t>(rounded);
  return Ok();
}

// A scale with few binary digits, such as 0.75, is taken to be the one meant.
bool IsExact(float scale) {
  constexpr uint32_t kLastDigits = 0xFFF;
  return scale == std::floor(scale) ||
         (std::bit_cast<uint32_t>(scale) & kLastDigits) == 0;
}

Status Scale(Dim input, float scale, ResizedExtent& resized) {
  if (!(scale > 0 && scale < kLongest)) {
    return Invalid("axis ", resized.axis, " cannot be scaled by ", scale);
  }
  if (!input.is_number()) {
    if (scale == std::floor(scale)) {
      resized.extent = input * static_cast<int64_t>(scale);
    }
    return Ok();
  }
  double length = input.number() * double{scale};
  if (!IsExact(scale)) {
    resized.inexact_scale = scale;
    length = static_cast<float>(input.number()) * scale;
  }
  return SetLength(resized, length, std::floor(length));
}

Status ApplyScales(const Dims& x, const Fact& scales, Extents& extents) {
  TENON_TRY(CheckLength("scales", scales, std::ssize(extents)));
  if (!scales.constant) return Ok();
  const float* scale = scales.constant->data<float>();
  for (ResizedExtent& resized : extents) {
    TENON_TRY(Scale(x[resized.axis], *scale++, resized));
  }
  return Ok();
}

// Gives every axis the least or greatest of the scales that `sizes` asks for.
Status KeepAspect(const Dims& x, const Dims& sizes, AspectPolicy policy,
                  Extents& extents) {
  // The scale is kept as a fraction, so that halves are exact.
  double size = 0;
  double input = 0;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const Dim extent = x[extents[i].axis];
    if (!extent.is_number() || !sizes[i].is_number()) return Ok();
    const double gain = sizes[i].number() * input - size * extent.number();
    const bool is_better =
        policy == AspectPolicy::kNotLarger ? gain < 0 : gain > 0;
    if (extent != 0 && (input == 0 || is_better)) {
      size = sizes[i].number();
      input = extent.number();
    }
  }
  for (ResizedExtent& resized : extents) {
    const double length =
        input > 0 ? x[resized.axis].number() * size / input : 0;
    TENON_TRY(SetLength(resized, length, std::round(length)));
  }
  return Ok();
}

Status ApplySizes(const Dims& x, const Fact& sizes, AspectPolicy policy,
                  Extents& extents) {
  TENON_TRY(CheckLength("sizes", sizes, std::ssize(extents)));
  TENON_ASSIGN(const std::optional<Dims> stated, StatedShape(sizes));
  if (!stated) return Ok();
  if (policy != AspectPolicy::kStretch) {
    return KeepAspect(x, *stated, policy, extents);
  }
  for (size_t i = 0; i < extents.size(); ++i) {
    const Dim size = extents[i].extent = (*stated)[i];
    if (!size.is_number()) continue;
    extents[i].length = size.number();
    if (x[extents[i].axis] == 0 && size != 0) {
      return Invalid("axis ", extents[i].axis, " is empty, and cannot grow");
    }
  }
  return Ok();
}

}  // namespace

Result<Extents> ResizedExtents(const Dims& x, std::span<const int64_t> axes,
                               const Fact* scales, const Fact* sizes,
                               AspectPolicy policy) {
  TENON_TRY(MarkAxes(axes, x.size()).status());
  Extents extents;
  for (size_t i = 0; i < (axes.empty() ? x.size() : axes.size()); ++i) {
    extents.push_back(
        {axes.empty() ? i : Axis(axes[i]).In(x.size()), Dim::Unknown()});
  }
  const bool has_scales = Conflict(LengthOf(scales), 0);
  const bool has_sizes = Conflict(LengthOf(sizes), 0);
  if (has_scales && has_sizes) {
    return Invalid("scales and sizes cannot both be given");
  }
  if (LengthOf(scales) == 0 && LengthOf(sizes) == 0) {
    if (extents.empty()) return extents;
    return Invalid("either scales or sizes must be given");
  }
  if (has_scales) TENON_TRY(ApplyScales(x, *scales, extents));
  if (has_sizes) TENON_TRY(ApplySizes(x, *sizes, policy, extents));
  return extents;
}

Status CheckCrop(const Fact* roi, size_t axes) {
  return LengthOf(roi) == 0 ? Ok() : CheckLength("roi", *roi, 2 * axes);
}

}  // namespace tenon::ops
