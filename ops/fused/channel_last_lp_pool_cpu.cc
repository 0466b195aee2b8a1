#include <algorithm>

#include "ops/core/kernel.h"
#include "ops/cpu/pool/pool.h"
#include "ops/fused/channel_last_lp_pool_op.h"
#include "ops/fused/cpu_pool.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastLpPoolCpu : CpuPool<ChannelLastLpPoolOp> {
  Result<Plan> Reshape(const Call<ChannelLastLpPoolOp>& call) const {
    if (!call.op.kernel_shape.empty()) return CpuPool::Reshape(call);
    const Shape& x = call.in.x.shape();
    const int64_t pixels = Product(x.slice(1, x.size() - 1));
    const Window whole = {
        .images = x[0],
        .axes = {{.input = pixels, .kernel = std::max<int64_t>(pixels, 1)}}};
    const cpu::PoolPlan pool(whole, x.back(), call.pool.threads());
    return Plan{pool, pool.scratch_bytes()};
  }

  Status Run(const Call<ChannelLastLpPoolOp>& call, const Plan& plan) const {
    plan.pool.Norm(call.in.x.data<T>(), call.out.y.mutable_data<T>(), call.op.p,
                   call.scratch, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
