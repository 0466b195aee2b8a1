#include "ops/core/window/sliding_window.h"

#include <algorithm>

namespace tenon::ops {
namespace {

constexpr int64_t kLargestValue = INT32_MAX;

// What becomes of an axis that is shorter than the window, with its padding.
enum class ShortAxis : uint8_t { kRefused, kPooled };

// ONNX's shape inference and ONNX Runtime round a pool's quotient towards zero,
// so a lone window counts if it overhangs by less than a stride. `slack` is the
// padded extent less the window's. The first two results are only shorter
// formulas for the last, given that an empty `input` that the window
// overhangs is refused.
Dim TruncatedWindows(Dim input, Dim slack, int64_t stride) {
  const Dim windows = FloorDivide(slack, stride) + 1;
  const Dim least_slack = slack - input + 1;
  if (stride == 1 || least_slack.NeverNegative()) return windows;
  if ((least_slack + (stride - 1)).NeverNegative()) return Max(windows, 1);
  return Max(windows, Min(CeilDivide(slack, stride) + 1, 1));
}

Result<Dim> OutputExtent(const SlidingWindow& window, size_t axis, Dim input,
                         Dim kernel, ShortAxis short_axis) {
  const int64_t stride = window.stride(axis);
  if (window.keeps_size()) return CeilDivide(input, stride);
  const Dim span = (kernel - 1) * window.dilation(axis) + 1;
  const Dim padded = input + (window.pad_begin(axis) + window.pad_end(axis));
  const Dim slack = padded - span;
  const bool pools = short_axis == ShortAxis::kPooled;
  // The standard's formula for VALID gives the same in either mode.
  const bool overhangs = window.ceil_mode && window.auto_pad != AutoPad::kValid;
  const Dim windows = overhangs ? CeilDivide(slack, stride) + 1
                      : pools   ? TruncatedWindows(input, slack, stride)
                                : FloorDivide(slack, stride) + 1;
  const bool lacks_input = input == 0 && IsNegative(slack);
  if (lacks_input ||
      (windows.is_number() && windows.number() < (pools ? 0 : 1))) {
    return Invalid("a window that spans ", span, " does not fit spatial axis ",
                   axis, ", whose extent is ", padded, " with its padding");
  }
  if (!overhangs) return windows;
  // No window starts in the padding at the end.
  return Min(windows, CeilDivide(input + window.pad_begin(axis), stride));
}

// `x`, with the number of windows along each spatial axis.
Result<Dims> Slide(const SlidingWindow& window, Dims x, const Dims& kernel,
                   Channels channels, ShortAxis short_axis) {
  Dim* const spatial = x.data() + FirstSpatialAxis(channels);
  for (size_t axis = 0; axis < kernel.size(); ++axis) {
    TENON_ASSIGN(spatial[axis], OutputExtent(window, axis, spatial[axis],
                                             kernel[axis], short_axis));
  }
  return x;
}

}  // namespace

Status CheckWindowList(std::string_view name, std::span<const int64_t> values,
                       size_t length) {
  if (!values.empty() && values.size() != length) {
    return Invalid(name, " must have ", length,
                   " values for this input, but it is ", values);
  }
  for (const int64_t value : values) {
    if (value > kLargestValue) {
      return Unsupported(name, " cannot hold values above ", kLargestValue);
    }
  }
  return Ok();
}

Status CheckWindow(const SlidingWindow& window, size_t axes) {
  TENON_TRY(CheckWindowList("kernel_shape", window.kernel_shape, axes));
  TENON_TRY(CheckWindowList("strides", window.strides, axes));
  TENON_TRY(CheckWindowList("dilations", window.dilations, axes));
  TENON_TRY(CheckWindowList("pads", window.pads, 2 * axes));
  // Exporters write pads of zero beside any auto_pad.
  if (window.auto_pad != AutoPad::kNotset &&
      std::ranges::any_of(window.pads, [](int64_t pad) { return pad != 0; })) {
    return Invalid("auto_pad cannot be combined with pads ", window.pads);
  }
  return Ok();
}

Result<Dims> KernelOfWeights(const SlidingWindow& window, const Dims& x,
                             const Dims& w) {
  if (w.size() != x.size()) {
    return Invalid("weights of shape ", w, " need an input of rank ", w.size(),
                   ", not ", x.size());
  }
  TENON_TRY(CheckWindow(window, x.size() - 2));
  Dims kernel(w.slice(2));
  for (size_t axis = 0; axis < kernel.size(); ++axis) {
    Dim& extent = kernel[axis];
    if (!window.kernel_shape.empty()) {
      if (Conflict(extent, window.kernel_shape[axis])) {
        return Invalid("kernel_shape ", window.kernel_shape,
                       " does not match weights of shape ", w);
      }
      extent = window.kernel_shape[axis];
    }
    if (extent == 0 ||
        (extent.is_number() && extent.number() > kLargestValue)) {
      return Invalid("weights of shape ", w,
                     " have a kernel extent outside 1 to ", kLargestValue);
    }
  }
  return kernel;
}

Status CheckBias(const Fact* bias, Dim filters) {
  if (bias == nullptr || !Conflict(bias->dims()[0], filters)) return Ok();
  return Invalid("a bias of shape ", bias->dims(), " does not match ", filters,
                 " filters");
}

Dims GlobalPoolShape(const Dims& x) {
  Dims y(x.slice(0, 2));
  y.resize(x.size(), 1);
  return y;
}

Result<Dims> PoolShape(const SlidingWindow& window, const Dims& x,
                       Channels channels) {
  if (window.kernel_shape.empty()) return Invalid("kernel_shape is empty");
  TENON_TRY(CheckWindow(window, x.size() - 2));
  return Slide(window, x, ToDims(window.kernel_shape), channels,
               ShortAxis::kPooled);
}

Result<Dims> BlockGridShape(const SlidingWindow& window, const Dims& x) {
  TENON_TRY(CheckWindow(window, x.size() - 2));
  return Slide(window, x, ToDims(window.kernel_shape), Channels::kFirst,
               ShortAxis::kRefused);
}

Result<Dims> ConvShape(const SlidingWindow& window, int64_t group,
                       const Dims& x, const Dims& w, const Fact* bias,
                       Channels channels) {
  TENON_ASSIGN(const Dims kernel, KernelOfWeights(window, x, w));
  const size_t channel_axis = ChannelAxis(x, channels);
  const Dim given = x[channel_axis];
  if (Conflict(FloorDivide(given, group), w[1]) ||
      Conflict(FloorDivide(given, group) * group, given)) {
    return Invalid("the input has ", given, " channels, but weights of shape ",
                   w, " with group ", group, " need ", w[1] * group);
  }
  if (w[0].is_number() && w[0].number() % group != 0) {
    return Invalid("cannot split ", w[0], " filters into ", group, " groups");
  }
  TENON_TRY(CheckBias(bias, w[0]));
  TENON_ASSIGN(Dims y, Slide(window, x, kernel, channels, ShortAxis::kRefused));
  y[channel_axis] = w[0];
  return y;
}

}  // namespace tenon::ops
