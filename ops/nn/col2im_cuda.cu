#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/cuda/volume.h"
#include "ops/nn/block_window.h"
#include "ops/nn/col2im_op.h"

namespace tenon::ops {

template <typename T>
struct Col2ImCuda {
  // A thread gathers the terms of a pixel, so their order is fixed.
  Status Run(const Call<Col2ImOp>& call) const {
    const Window window = WindowOf(call);
    TENON_ASSIGN(const cuda::Volume volume, cuda::Volume::Of(window));
    const int64_t pixels = window.input_pixels(),
                  blocks = window.output_pixels(),
                  taps = volume.Count(&WindowAxis::kernel);
    const T* const x = call.in.input.data<T>();
    T* const y = call.out.output.mutable_data<T>();
    return cuda::ForEach(
        call.stream, call.out.output.size(), [=] __device__(int64_t i) {
          const int64_t plane = i / pixels;
          cuda::Wide<T> sum = 0;
          for (int64_t tap = taps - 1; tap >= 0; --tap) {
            if (const int64_t block = volume.Reader(i - plane * pixels, tap);
                block >= 0)
              sum += cuda::Widen(x[(plane * taps + tap) * blocks + block]);
          }
          y[i] = cuda::Narrow<T>(sum);
        });
  }
};

}  // namespace tenon::ops
