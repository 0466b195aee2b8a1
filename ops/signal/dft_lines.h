// How a DFT reads its signals and writes its spectra, a point at a time.

#ifndef TENON_OPS_SIGNAL_DFT_LINES_H_
#define TENON_OPS_SIGNAL_DFT_LINES_H_

#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/number_in.h"
#include "ops/shared/fourier/points.h"
#include "ops/shared/host_device.h"
#include "ops/signal/dft_op.h"
#include "ops/signal/signal_shape.h"

namespace tenon::ops {

// The lines of a tensor along the axis. A point is one or two parts.
struct Lines {
  Lines(const Tensor& tensor, size_t axis)
      : extent(tensor.shape()[axis]),
        parts(tensor.shape().back()),
        count(SplitAt(tensor.shape(), axis).inner / parts) {}

  TENON_HOST_DEVICE int64_t Start(int64_t line) const {
    return line / count * extent * stride() + line % count * parts;
  }
  TENON_HOST_DEVICE int64_t stride() const { return count * parts; }

  int64_t extent;
  int64_t parts;
  // How many are interleaved.
  int64_t count;
};

// For the inverse, Load and Store conjugate.
struct DftLines {
  static DftLines Of(const Call<DFTOp>& call) {
    const Tensor& output = call.out.output;
    const size_t axis =
        Axis(call.in.axis != nullptr ? cpu::NumberIn<int64_t>(*call.in.axis)
                                     : kDefaultDftAxis)
            .In(output.rank());
    const Lines from(call.in.input, axis), to(output, axis);
    const bool inverse = call.op.inverse;
    int64_t length = inverse ? to.extent : from.extent;
    if (call.in.dft_length != nullptr)
      length = cpu::NumberIn<int64_t>(*call.in.dft_length);
    return {.input = from,
            .output = to,
            .count = output.size() / to.extent / to.parts,
            .length = length,
            .mirrors = call.op.onesided && inverse,
            .sign = inverse ? -1.0 : 1,
            .scale = inverse ? 1.0 / length : 1};
  }

  // The i-th point of the signal whose line starts at element `start`.
  template <typename T>
  TENON_HOST_DEVICE FourierPoint Load(const T* tensor, int64_t start,
                                      int64_t i) const {
    const bool is_image = mirrors && 2 * i > length;
    const int64_t given = is_image ? length - i : i;
    if (given >= input.extent) return {0, 0};
    const FourierPoint point = Read(tensor, start, given);
    // A bin that is its own mirror image is real.
    if (mirrors && (i == 0 || 2 * i == length)) return {point.real, 0};
    return is_image ? Conjugate(point) : point;
  }

  // The same, of a point that the input has and that is not mirrored.
  template <typename T>
  TENON_HOST_DEVICE FourierPoint Read(const T* tensor, int64_t start,
                                      int64_t i) const {
    const T* const point = tensor + start + i * input.stride();
    return {point[0], input.parts == 2 ? sign * point[1] : 0};
  }

  template <typename T>
  TENON_HOST_DEVICE void Store(FourierPoint bin, T* line, int64_t i) const {
    T* const point = line + i * output.stride();
    point[0] = bin.real * scale;
    if (output.parts == 2) point[1] = bin.imaginary * (sign * scale);
  }

  Lines input;
  Lines output;
  int64_t count;
  int64_t length;
  bool mirrors;
  double sign;
  double scale;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_SIGNAL_DFT_LINES_H_
