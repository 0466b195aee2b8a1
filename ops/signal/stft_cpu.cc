#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/number_in.h"
#include "ops/cpu/fft/fft.h"
#include "ops/signal/stft_op.h"

namespace tenon::ops {

template <typename T>
struct STFTCpu {
  using Point = cpu::Fft::Point;

  struct Plan {
    cpu::Fft fft;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<STFTOp>& call) const {
    int64_t length = call.in.signal.shape()[1];
    if (call.in.window != nullptr) length = call.in.window->size();
    if (call.in.frame_length != nullptr)
      length = cpu::NumberIn<int64_t>(*call.in.frame_length);
    const Shape& shape = call.out.output.shape();
    TENON_ASSIGN(
        const cpu::Fft fft,
        cpu::Fft::Create(length, shape[0] * shape[1], call.pool.threads()));
    return Plan{fft, fft.scratch_bytes()};
  }

  Status Run(const Call<STFTOp>& call, const Plan& plan) const {
    const Tensor& signal = call.in.signal;
    const int64_t length = signal.shape()[1];
    const int64_t parts = signal.rank() == 3 ? signal.shape()[2] : 1;
    const int64_t step = cpu::NumberIn<int64_t>(call.in.frame_step);
    const int64_t frames = call.out.output.shape()[1];
    const int64_t bins = call.out.output.shape()[2];
    const T* const window =
        call.in.window != nullptr ? call.in.window->data<T>() : nullptr;

    const auto load = [&](int64_t line, Point* frame) {
      const T* x = signal.data<T>() +
                   (line / frames * length + line % frames * step) * parts;
      for (int64_t i = 0; i < plan.fft.length(); ++i, x += parts) {
        const double weight = window != nullptr ? window[i] : 1;
        frame[i] = {weight * x[0], parts == 2 ? weight * x[1] : 0};
      }
    };
    const auto store = [&](int64_t line, const Point* spectrum) {
      T* const y = call.out.output.mutable_data<T>() + line * bins * 2;
      for (int64_t i = 0; i < bins; ++i) {
        y[2 * i] = spectrum[i].real;
        y[2 * i + 1] = spectrum[i].imaginary;
      }
    };
    plan.fft.Run(load, store, call.scratch, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
