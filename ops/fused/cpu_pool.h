// The Reshape stage that the CPU kernels of pools share.

#ifndef TENON_OPS_FUSED_CPU_POOL_H_
#define TENON_OPS_FUSED_CPU_POOL_H_

#include <cstddef>

#include "ops/core/kernel.h"
#include "ops/cpu/pool/pool.h"
#include "ops/fused/pool_window.h"

namespace tenon::ops {

template <typename O>
struct CpuPool {
  struct Plan {
    cpu::PoolPlan pool;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<O>& call) const {
    const cpu::PoolPlan pool(PoolWindow(call), call.in.x.shape().back(),
                             call.pool.threads());
    return Plan{pool, pool.scratch_bytes()};
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CPU_POOL_H_
