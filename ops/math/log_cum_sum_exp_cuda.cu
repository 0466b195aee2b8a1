#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/scan.h"
#include "ops/math/log_add_exp.h"
#include "ops/math/log_cum_sum_exp_op.h"

namespace tenon::ops {

template <typename T>
struct LogCumSumExpCuda {
  struct Plan {
    size_t scratch_bytes = cuda::Scan::kScratchBytes;
  };

  Result<Plan> Reshape(const Call<LogCumSumExpOp>& /*call*/) const {
    return Plan();
  }

  Status Run(const Call<LogCumSumExpOp>& call, const Plan& /*plan*/) const {
    const Tensor& x = call.in.x;
    return cuda::RunScan<T>(call,
                            {SplitAt(x.shape(), call.op.axis.In(x.rank()))},
                            -HUGE_VAL, LogAddExp());
  }
};

}  // namespace tenon::ops
