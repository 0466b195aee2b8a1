#include <cstdint>
#include <span>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/cpu/quantized/byte_maps.h"
#include "ops/quant/byte_lookup_op.h"

namespace tenon::ops {

struct ByteLookupCpu {
  Status Run(const Call<ByteLookupOp>& call) const {
    const std::span<const uint8_t, 256> table(
        reinterpret_cast<const uint8_t*>(call.in.table.raw()), 256);
    const auto* x = reinterpret_cast<const uint8_t*>(call.in.x.raw());
    auto* y = reinterpret_cast<uint8_t*>(call.out.y.mutable_raw());
    call.pool.ForEachRange(call.out.y.size(), 4 * cpu::kCheapGrain,
                           [&](int64_t begin, int64_t end) {
                             cpu::LookUpBytes(table, x + begin, end - begin,
                                              y + begin);
                           });
    return Ok();
  }
};

}  // namespace tenon::ops
