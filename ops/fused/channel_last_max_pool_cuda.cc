#include "ops/core/kernel.h"
#include "ops/cuda/pool.h"
#include "ops/fused/channel_last_max_pool_op.h"
#include "ops/fused/pool_window.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastMaxPoolCuda {
  Status Run(const Call<ChannelLastMaxPoolOp>& call) const {
    TENON_ASSIGN(const cuda::Volume volume, cuda::Volume::Of(PoolWindow(call)));
    return cuda::MaxPool<T>(call, volume,
                            call.out.indices != nullptr
                                ? call.out.indices->mutable_data<int64_t>()
                                : nullptr,
                            /*column_major=*/call.op.storage_order != 0);
  }
};

}  // namespace tenon::ops
