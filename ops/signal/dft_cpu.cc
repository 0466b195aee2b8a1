#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/number_in.h"
#include "ops/cpu/fft/fft.h"
#include "ops/signal/dft_op.h"
#include "ops/signal/signal_shape.h"

namespace tenon::ops {

template <typename T>
class DFTCpu {
 public:
  // The lines of a tensor along the axis. A point is one or two parts.
  struct Lines {
    int64_t Start(int64_t line) const {
      return line / count * extent * stride() + line % count * parts;
    }
    int64_t stride() const { return count * parts; }

    int64_t extent;
    // How many are interleaved.
    int64_t count;
    int64_t parts;
  };

  struct Plan {
    cpu::Fft fft;
    Lines input;
    Lines output;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<DFTOp>& call) const {
    const Tensor& output = call.out.output;
    const size_t axis =
        Axis(call.in.axis != nullptr ? cpu::NumberIn<int64_t>(*call.in.axis)
                                     : kDefaultDftAxis)
            .In(output.rank());
    const Lines from = LinesOf(call.in.input, axis), to = LinesOf(output, axis);
    int64_t length = call.op.inverse ? to.extent : from.extent;
    if (call.in.dft_length != nullptr)
      length = cpu::NumberIn<int64_t>(*call.in.dft_length);
    TENON_ASSIGN(const cpu::Fft fft,
                 cpu::Fft::Create(length, output.size() / to.extent / to.parts,
                                  call.pool.threads()));
    return Plan{fft, from, to, fft.scratch_bytes()};
  }

  Status Run(const Call<DFTOp>& call, const Plan& plan) const {
    const T* const input = call.in.input.data<T>();
    T* const output = call.out.output.mutable_data<T>();
    plan.fft.Run(
        [&](int64_t line, Point* signal) {
          Load(call.op, plan, input, plan.input.Start(line), signal);
        },
        [&](int64_t line, const Point* spectrum) {
          Store(call.op, plan, spectrum, output + plan.output.Start(line));
        },
        call.scratch, call.pool);
    return Ok();
  }

 private:
  using Point = cpu::Fft::Point;

  static Lines LinesOf(const Tensor& tensor, size_t axis) {
    const int64_t parts = tensor.shape().back();
    return {tensor.shape()[axis], SplitAt(tensor.shape(), axis).inner / parts,
            parts};
  }

  // For the inverse, this and Store conjugate.
  static void Load(const DFTOp& op, const Plan& plan, const T* input,
                   int64_t at, Point* signal) {
    const int64_t length = plan.fft.length();
    const bool mirrors = op.onesided && op.inverse;
    const int64_t given =
        std::min(plan.input.extent, mirrors ? length / 2 + 1 : length);
    const double sign = op.inverse ? -1 : 1;
    for (int64_t i = 0; i < given; ++i, at += plan.input.stride()) {
      signal[i] = {input[at], plan.input.parts == 2 ? sign * input[at + 1] : 0};
    }
    std::fill(signal + given, signal + length, Point{0, 0});
    if (!mirrors) return;
    // A bin that is its own mirror image is real.
    signal[0].imaginary = 0;
    if (length % 2 == 0) signal[length / 2].imaginary = 0;
    for (int64_t i = 1; 2 * i < length; ++i) {
      signal[length - i] = {signal[i].real, -signal[i].imaginary};
    }
  }

  static void Store(const DFTOp& op, const Plan& plan, const Point* spectrum,
                    T* output) {
    const double scale = op.inverse ? 1.0 / plan.fft.length() : 1;
    const double imaginary_scale = op.inverse ? -scale : scale;
    for (int64_t i = 0; i < plan.output.extent; ++i) {
      T* const point = output + i * plan.output.stride();
      point[0] = spectrum[i].real * scale;
      if (plan.output.parts == 2) {
        point[1] = spectrum[i].imaginary * imaginary_scale;
      }
    }
  }
};

}  // namespace tenon::ops
