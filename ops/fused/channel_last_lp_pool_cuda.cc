#include "ops/core/kernel.h"
#include "ops/cuda/pool.h"
#include "ops/fused/channel_last_lp_pool_op.h"
#include "ops/fused/pool_window.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastLpPoolCuda {
  Status Run(const Call<ChannelLastLpPoolOp>& call) const {
    TENON_ASSIGN(const cuda::Volume volume, cuda::Volume::Of(PoolWindow(call)));
    return cuda::NormPool<T>(call, volume, call.op.p);
  }
};

}  // namespace tenon::ops
