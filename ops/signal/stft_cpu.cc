#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/fft/fft.h"
#include "ops/signal/frames.h"
#include "ops/signal/stft_op.h"

namespace tenon::ops {

template <typename T>
struct STFTCpu {
  using Point = cpu::Fft::Point;

  struct Plan {
    cpu::Fft fft;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<STFTOp>& call) const {
    const Frames frames(call);
    TENON_ASSIGN(
        const cpu::Fft fft,
        cpu::Fft::Create(frames.length, frames.count, call.pool.threads()));
    return Plan{fft, fft.scratch_bytes()};
  }

  Status Run(const Call<STFTOp>& call, const Plan& plan) const {
    const Frames frames(call);
    const int64_t bins = frames.bins;
    const T* const window = DataOrNull<T>(call.in.window);

    const auto load = [&](int64_t line, Point* frame) {
      const T* const x = call.in.signal.data<T>() + frames.Start(line);
      for (int64_t i = 0; i < frames.length; ++i)
        frame[i] = frames.Load(x, window, i);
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
