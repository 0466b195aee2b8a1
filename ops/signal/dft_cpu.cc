#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/fft/fft.h"
#include "ops/signal/dft_lines.h"
#include "ops/signal/dft_op.h"

namespace tenon::ops {

template <typename T>
struct DFTCpu {
  struct Plan {
    DftLines lines;
    cpu::Fft fft;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<DFTOp>& call) const {
    const DftLines lines = DftLines::Of(call);
    TENON_ASSIGN(const cpu::Fft fft, cpu::Fft::Create(lines.length, lines.count,
                                                      call.pool.threads()));
    return Plan{lines, fft, fft.scratch_bytes()};
  }

  Status Run(const Call<DFTOp>& call, const Plan& plan) const {
    const T* const input = call.in.input.data<T>();
    T* const output = call.out.output.mutable_data<T>();
    // No store can alias the copies of `lines`.
    const auto load = [&](int64_t line, FourierPoint* signal) {
      const DftLines lines = plan.lines;
      const int64_t start = lines.input.Start(line);
      const int64_t plain =
          lines.mirrors ? 0 : std::min(lines.input.extent, lines.length);
      for (int64_t i = 0; i < plain; ++i)
        signal[i] = lines.Read(input, start, i);
      for (int64_t i = plain; i < lines.length; ++i)
        signal[i] = lines.Load(input, start, i);
    };
    const auto store = [&](int64_t line, const FourierPoint* spectrum) {
      const DftLines lines = plan.lines;
      T* const start = output + lines.output.Start(line);
      for (int64_t i = 0; i < lines.output.extent; ++i)
        lines.Store(spectrum[i], start, i);
    };
    plan.fft.Run(load, store, call.scratch, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
