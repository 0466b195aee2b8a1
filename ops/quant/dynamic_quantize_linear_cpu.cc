#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/cpu/quantized/quantize.h"
#include "ops/cpu/quantized/scaling.h"
#include "ops/quant/dynamic_quantize_linear_op.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {

struct DynamicQuantizeLinearCpu {
  static cpu::Extremes FindExtremes(const Tensor& x, ThreadPool& pool) {
    constexpr int64_t kMostParts = 16;
    const int64_t length =
        RoundUp(CeilDiv(x.size() + 1, kMostParts), cpu::kCheapGrain);
    cpu::Extremes parts[kMostParts] = {};
    pool.ForEach(CeilDiv(x.size(), length), [&](int64_t part, int /*thread*/) {
      parts[part] =
          cpu::ExtremesWithZero(x.data<float>() + part * length,
                                std::min(length, x.size() - part * length));
    });
    cpu::Extremes all = {};
    for (const auto [low, high] : parts)
      all = {MinKeepingNan()(all.low, low), MaxKeepingNan()(all.high, high)};
    return all;
  }

  Status Run(const Call<DynamicQuantizeLinearOp>& call) const {
    constexpr float kSteps = 255;
    const Tensor& x = call.in.x;
    const auto [low, high] = FindExtremes(x, call.pool);
    const float step = (high - low) / kSteps;
    const float scale = step == 0 ? 1 : step;
    // Unlike std::clamp, these turn NaN into a number.
    const float zero_point =
        std::nearbyint(std::fmin(std::fmax(-low / scale, 0.0F), kSteps));
    *call.out.y_scale.mutable_data<float>() = scale;
    *call.out.y_zero_point.mutable_data<uint8_t>() = zero_point;
    cpu::Quantize<float>(
        {cpu::Granularity::PerTensor(x.size()), &scale, &zero_point}, x.type(),
        x.raw(), ElementType::kUint8, call.out.y.mutable_raw(), {}, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
