#include "ops/core/kernel.h"
#include "ops/cuda/fft.h"
#include "ops/cuda/launch.h"
#include "ops/signal/dft_lines.h"
#include "ops/signal/dft_op.h"

namespace tenon::ops {

template <typename T>
struct DFTCuda {
  using Plan = cuda::Fft;

  Result<Plan> Reshape(const Call<DFTOp>& call) const {
    const DftLines lines = DftLines::Of(call);
    return Plan::Create(lines.length, lines.count, call.device);
  }

  Status Run(const Call<DFTOp>& call, const Plan& fft) const {
    const DftLines lines = DftLines::Of(call);
    const T* const input = call.in.input.data<T>();
    T* const output = call.out.output.mutable_data<T>();
    FourierPoint* const signals = fft.Signals(call.scratch);
    TENON_TRY(cuda::ForEach(
        call.stream, lines.count * lines.length, [=] __device__(int64_t i) {
          signals[i] = lines.Load(input, lines.input.Start(i / lines.length),
                                  i % lines.length);
        }));
    TENON_ASSIGN(const FourierPoint* const spectra,
                 fft.Run(call.scratch, call.stream));
    const int64_t bins = lines.output.extent;
    return cuda::ForEach(call.stream, lines.count * bins,
                         [=] __device__(int64_t i) {
                           const int64_t line = i / bins, bin = i % bins;
                           lines.Store(spectra[line * lines.length + bin],
                                       output + lines.output.Start(line), bin);
                         });
  }
};

}  // namespace tenon::ops
