// The frames that an STFT cuts from its signals.

#ifndef TENON_OPS_SIGNAL_FRAMES_H_
#define TENON_OPS_SIGNAL_FRAMES_H_

#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/number_in.h"
#include "ops/shared/fourier/points.h"
#include "ops/shared/host_device.h"
#include "ops/signal/stft_op.h"

namespace tenon::ops {

struct Frames {
  explicit Frames(const Call<STFTOp>& call)
      : samples(call.in.signal.shape()[1]),
        parts(call.in.signal.rank() == 3 ? call.in.signal.shape()[2] : 1),
        step(cpu::NumberIn<int64_t>(call.in.frame_step)),
        length(call.in.frame_length != nullptr
                   ? cpu::NumberIn<int64_t>(*call.in.frame_length)
               : call.in.window != nullptr ? call.in.window->size()
                                           : samples),
        of_signal(call.out.output.shape()[1]),
        count(call.out.output.shape()[0] * of_signal),
        bins(call.out.output.shape()[2]) {}

  // Frames count through the batch.
  TENON_HOST_DEVICE int64_t Start(int64_t frame) const {
    return (frame / of_signal * samples + frame % of_signal * step) * parts;
  }

  template <typename T>
  TENON_HOST_DEVICE FourierPoint Load(const T* frame, const T* window,
                                      int64_t i) const {
    const double weight = window != nullptr ? window[i] : 1;
    return {weight * frame[i * parts],
            parts == 2 ? weight * frame[2 * i + 1] : 0};
  }

  int64_t samples;
  int64_t parts;
  int64_t step;
  int64_t length;
  int64_t of_signal;
  int64_t count;
  int64_t bins;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_SIGNAL_FRAMES_H_
