// The CUDA kernel that CumSum and CumProd share.

#ifndef TENON_OPS_MATH_CUDA_CUMULATIVE_H_
#define TENON_OPS_MATH_CUDA_CUMULATIVE_H_

#include "ops/core/kernel.h"
#include "ops/cuda/scan.h"
#include "ops/math/cumulative_relation.h"

namespace tenon::ops {

template <typename O, typename T, int kIdentity, typename Combine>
struct CudaCumulative {
  struct Plan {
    size_t scratch_bytes = cuda::Scan::kScratchBytes;
  };

  Result<Plan> Reshape(const Call<O>& /*call*/) const { return Plan(); }

  Status Run(const Call<O>& call, const Plan& /*plan*/) const {
    TENON_ASSIGN(const AxisSplit split,
                 SplitAtGivenAxis(call.in.x, call.in.axis));
    return cuda::RunScan<T>(call, {split, call.op.exclusive, call.op.reverse},
                            kIdentity, Combine());
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_CUDA_CUMULATIVE_H_
