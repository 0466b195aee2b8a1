#include <algorithm>
#include <cstdint>

#include "ops/core/epilogue_of.h"
#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/cpu/normalize/channel_scaling.h"
#include "ops/norm/scaled_concat_op.h"

namespace tenon::ops {

template <typename T>
struct ScaledConcatCpu {
  Status Run(const Call<ScaledConcatOp>& call) const {
    const int64_t channels = call.in.scale.size();
    const int64_t pixels = call.out.y.size() / channels;
    // A band of the output stays in the cache until all parts have written.
    const int64_t band = CeilDiv(cpu::kCheapGrain, channels);
    call.pool.ForEach(CeilDiv(pixels, band), [&](int64_t task, int /*thread*/) {
      const int64_t first = task * band, rows = std::min(band, pixels - first);
      cpu::ChannelScaling scaling = {
          .factors = call.in.scale.data<float>(),
          .shifts = call.in.shift.data<float>(),
          .activation = ActivationOf(call.op.activation)};
      float* y = call.out.y.mutable_data<float>() + first * channels;
      for (const Tensor& part : call.in.parts) {
        const int64_t width = part.shape().back();
        scaling.Run(part.data<float>() + first * width,
                    {y, rows, width, channels});
        scaling.factors += width;
        scaling.shifts += width;
        y += width;
      }
    });
    return Ok();
  }
};

}  // namespace tenon::ops
