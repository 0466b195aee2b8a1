#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_log_sum_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceLogSumCuda : ReduceKernel<ReduceLogSumOp, cuda::Reduction> {
  Status Run(const Call<ReduceLogSumOp>& call, const Plan& plan) const {
    return cuda::RunReduction<T>(
        call, plan, 0.0, cuda::Unchanged(), cuda::Plus(),
        [] __device__(double sum) { return std::log(sum); });
  }
};

}  // namespace tenon::ops
