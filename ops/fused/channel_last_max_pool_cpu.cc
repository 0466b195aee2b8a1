#include <cstdint>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/pool/pool.h"
#include "ops/cpu/quantized/byte_pools.h"
#include "ops/fused/channel_last_max_pool_op.h"
#include "ops/fused/cpu_pool.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastMaxPoolCpu : CpuPool<ChannelLastMaxPoolOp> {
  Status Run(const Call<ChannelLastMaxPoolOp>& call, const Plan& plan) const {
    const T* x = call.in.x.data<T>();
    T* y = call.out.y.mutable_data<T>();
    if (call.out.indices != nullptr) {
      plan.pool.MaxWithIndices(x, y, call.out.indices->mutable_data<int64_t>(),
                               call.op.storage_order == 0
                                   ? cpu::PixelOrder::kRowMajor
                                   : cpu::PixelOrder::kColumnMajor,
                               call.scratch, call.pool);
    } else if constexpr (sizeof(T) == 1) {
      cpu::MaxPoolBytes(
          PoolWindow(call), call.in.x.shape().back(),
          {reinterpret_cast<const uint8_t*>(x), std::is_signed_v<T>},
          reinterpret_cast<uint8_t*>(y), call.scratch, call.pool);
    } else {
      plan.pool.Max(x, y, call.scratch, call.pool);
    }
    return Ok();
  }
};

}  // namespace tenon::ops
