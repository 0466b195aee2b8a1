#include "ops/core/kernel.h"
#include "ops/cuda/fft.h"
#include "ops/cuda/launch.h"
#include "ops/signal/frames.h"
#include "ops/signal/stft_op.h"

namespace tenon::ops {

template <typename T>
struct STFTCuda {
  using Plan = cuda::Fft;

  Result<Plan> Reshape(const Call<STFTOp>& call) const {
    const Frames frames(call);
    return Plan::Create(frames.length, frames.count, call.device);
  }

  Status Run(const Call<STFTOp>& call, const Plan& fft) const {
    const Frames frames(call);
    const T* const x = call.in.signal.data<T>();
    const T* const window = DataOrNull<T>(call.in.window);
    T* const y = call.out.output.mutable_data<T>();
    FourierPoint* const signals = fft.Signals(call.scratch);
    TENON_TRY(cuda::ForEach(
        call.stream, frames.count * frames.length, [=] __device__(int64_t i) {
          signals[i] = frames.Load(x + frames.Start(i / frames.length), window,
                                   i % frames.length);
        }));
    TENON_ASSIGN(const FourierPoint* const spectra,
                 fft.Run(call.scratch, call.stream));
    return cuda::ForEach(
        call.stream, frames.count * frames.bins, [=] __device__(int64_t i) {
          const FourierPoint bin =
              spectra[i / frames.bins * frames.length + i % frames.bins];
          y[2 * i] = bin.real;
          y[2 * i + 1] = bin.imaginary;
        });
  }
};

}  // namespace tenon::ops
