#include "ops/core/kernel.h"
#include "ops/cpu/pool/pool.h"
#include "ops/fused/channel_last_average_pool_op.h"
#include "ops/fused/cpu_pool.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastAveragePoolCpu : CpuPool<ChannelLastAveragePoolOp> {
  Status Run(const Call<ChannelLastAveragePoolOp>& call,
             const Plan& plan) const {
    plan.pool.Average(call.in.x.data<T>(), call.out.y.mutable_data<T>(),
                      call.op.count_include_pad ? cpu::Padding::kIncluded
                                                : cpu::Padding::kExcluded,
                      call.scratch, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
