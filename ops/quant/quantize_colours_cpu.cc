#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/number_in.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/cpu/quantized/scaling.h"
#include "ops/quant/quantize_colours_op.h"

namespace tenon::ops {

struct QuantizeColoursCpu {
  Status Run(const Call<QuantizeColoursOp>& call) const {
    const cpu::ByteScale to = {cpu::SmallInteger::Of(call.out.y.type()),
                               *call.in.scale.data<float>(),
                               cpu::NumberIn<float>(call.in.zero_point)};
    const int64_t plane = Product(call.in.x.shape().slice(2));
    const float* const x = call.in.x.data<float>();
    auto* const y = reinterpret_cast<uint8_t*>(call.out.y.mutable_raw());
    const auto quantize = [&](int64_t pixel, int64_t end) {
      while (pixel < end) {
        const int64_t within = pixel % plane;
        const int64_t count = std::min(end - pixel, plane - within);
        cpu::QuantizeColours(to, count,
                             x + (pixel - within) * cpu::kColours + within,
                             plane, y + pixel * cpu::kColours);
        pixel += count;
      }
    };
    call.pool.ForEachRange(call.in.x.size() / cpu::kColours, cpu::kCheapGrain,
                           quantize);
    return Ok();
  }
};

}  // namespace tenon::ops
