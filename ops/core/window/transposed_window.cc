#include "ops/core/window/transposed_window.h"

#include <algorithm>

namespace tenon::ops {

Dim TransposedWindow::Reach(size_t axis, Dim input, Dim kernel) const {
  return (input - 1) * sliding.stride(axis) +
         (kernel - 1) * sliding.dilation(axis) + 1 +
         (output_padding.empty() ? 0 : output_padding[axis]);
}

Result<Dim> TransposedWindow::Extent(size_t axis, Dim input, Dim kernel) const {
  const Dim reach = Reach(axis, input, kernel);
  if (input.is_number() && kernel.is_number() && !(reach * 2).is_number()) {
    return Invalid("the windows along spatial axis ", axis, " reach too far");
  }
  if (!output_shape.empty()) return Dim(output_shape[axis]);
  if (sliding.keeps_size()) return input * sliding.stride(axis);
  const Dim extent = reach - (sliding.pad_begin(axis) + sliding.pad_end(axis));
  if (extent.is_number() && extent.number() < 1) {
    return Invalid("nothing is left of spatial axis ", axis,
                   ", whose extent is ", reach, " before its pads are cut");
  }
  return extent;
}

int64_t TransposedWindow::PadBegin(size_t axis, int64_t input,
                                   int64_t kernel) const {
  if (output_shape.empty() && !sliding.keeps_size()) {
    return sliding.pad_begin(axis);
  }
  // An output that is longer than the windows reach grows at its end.
  const Dim excess = Reach(axis, input, kernel) - *Extent(axis, input, kernel);
  const int64_t cut = std::max<int64_t>(excess.number(), 0);
  return (cut + (sliding.auto_pad == AutoPad::kSameUpper ? 0 : 1)) / 2;
}

Result<Dims> ConvTransposeShape(const TransposedWindow& window, int64_t group,
                                const Dims& x, const Dims& w, const Fact* bias,
                                Channels channels) {
  TENON_ASSIGN(const Dims kernel, KernelOfWeights(window.sliding, x, w));
  TENON_TRY(
      CheckWindowList("output_padding", window.output_padding, kernel.size()));
  TENON_TRY(
      CheckWindowList("output_shape", window.output_shape, kernel.size()));
  const size_t channel_axis = ChannelAxis(x, channels);
  if (Conflict(x[channel_axis], w[0])) {
    return Invalid("the input has ", x[channel_axis],
                   " channels, but weights of shape ", w, " need ", w[0]);
  }
  if (w[0].is_number() && w[0].number() % group != 0) {
    return Invalid("cannot split ", w[0], " channels into ", group, " groups");
  }
  Dims y = x;
  y[channel_axis] = w[1] * group;
  TENON_TRY(CheckBias(bias, y[channel_axis]));
  Dim* const spatial = y.data() + FirstSpatialAxis(channels);
  for (size_t axis = 0; axis < kernel.size(); ++axis) {
    TENON_ASSIGN(spatial[axis],
                 window.Extent(axis, spatial[axis], kernel[axis]));
  }
  return y;
}

}  // namespace tenon::ops
