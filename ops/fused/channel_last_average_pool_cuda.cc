#include "ops/core/kernel.h"
#include "ops/cuda/pool.h"
#include "ops/fused/channel_last_average_pool_op.h"
#include "ops/fused/pool_window.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastAveragePoolCuda {
  Status Run(const Call<ChannelLastAveragePoolOp>& call) const {
    TENON_ASSIGN(const cuda::Volume volume, cuda::Volume::Of(PoolWindow(call)));
    return cuda::AveragePool<T>(call, volume, call.op.count_include_pad);
  }
};

}  // namespace tenon::ops
