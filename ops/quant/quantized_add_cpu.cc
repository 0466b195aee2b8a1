#include <cmath>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/cpu/quantized/scaling.h"
#include "ops/quant/quantized_add_op.h"

namespace tenon::ops {

struct QuantizedAddCpu {
  Status Run(const Call<QuantizedAddOp>& call) const {
    const auto scale = [&](size_t i) {
      return cpu::ByteScale{cpu::SmallInteger::Of(call.in.a.type()),
                            call.op.scales[i],
                            static_cast<float>(call.op.zero_points[i])};
    };
    const cpu::QuantizedSum sum = {scale(0), scale(1), scale(2),
                                   call.op.relu ? 0 : -INFINITY};
    const auto* a = reinterpret_cast<const uint8_t*>(call.in.a.raw());
    const auto* b = reinterpret_cast<const uint8_t*>(call.in.b.raw());
    auto* c = reinterpret_cast<uint8_t*>(call.out.c.mutable_raw());
    call.pool.ForEachRange(
        call.out.c.size(), cpu::kCheapGrain, [&](int64_t begin, int64_t end) {
          cpu::AddRun(sum, end - begin, a + begin, b + begin, c + begin);
        });
    return Ok();
  }
};

}  // namespace tenon::ops
