#include "ops/core/kernel.h"
#include "ops/cpu/pool/pool.h"
#include "ops/fused/channel_last_lp_pool_op.h"
#include "ops/fused/cpu_pool.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastLpPoolCpu : CpuPool<ChannelLastLpPoolOp> {
  Status Run(const Call<ChannelLastLpPoolOp>& call, const Plan& plan) const {
    plan.pool.Norm(call.in.x.data<T>(), call.out.y.mutable_data<T>(), call.op.p,
                   call.scratch, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
