#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/quantized/scaling.h"
#include "ops/quant/quantized_affine_op.h"

namespace tenon::ops {

struct QuantizedAffineCpu {
  Status Run(const Call<QuantizedAffineOp>& call) const {
    const auto& [input, factor, shift] = call.in;
    if (input.size() == 0) return Ok();
    const auto scale = [&](size_t i) {
      return cpu::ByteScale{cpu::SmallInteger::Of(input.type()),
                            call.op.scales[i],
                            static_cast<float>(call.op.zero_points[i])};
    };
    const cpu::QuantizedAffine shared = {
        .x = scale(0),
        .y = scale(1),
        .shifts = shift != nullptr ? shift->data<float>() : nullptr,
        .floor = call.op.relu ? 0 : -INFINITY};
    const int64_t channels = input.shape().back();
    const int64_t rows = input.size() / channels;
    const int64_t rows_per_factor =
        factor != nullptr ? input.size() / factor->size() : rows;
    const auto* x = reinterpret_cast<const uint8_t*>(input.raw());
    auto* y = reinterpret_cast<uint8_t*>(call.out.y.mutable_raw());
    const auto scale_rows = [&](int64_t row, int64_t end) {
      while (row < end) {
        const int64_t sample = row / rows_per_factor;
        const int64_t stop = std::min(end, (sample + 1) * rows_per_factor);
        cpu::QuantizedAffine affine = shared;
        if (factor != nullptr)
          affine.factors = factor->data<float>() + sample * channels;
        cpu::ScaleRows(affine, stop - row, channels, x + row * channels,
                       y + row * channels);
        row = stop;
      }
    };
    call.pool.ForEachRange(rows, 2 * GrainFor(channels), scale_rows);
    return Ok();
  }
};

}  // namespace tenon::ops
