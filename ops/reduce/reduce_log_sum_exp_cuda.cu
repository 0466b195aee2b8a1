#include "ops/core/kernel.h"
#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_log_sum_exp_op.h"
#include "ops/shared/exponential_sum.h"

namespace tenon::ops {

template <typename T>
struct ReduceLogSumExpCuda : ReduceKernel<ReduceLogSumExpOp, cuda::Reduction> {
  Status Run(const Call<ReduceLogSumExpOp>& call, const Plan& plan) const {
    using Sum = ExponentialSum<double>;
    return cuda::RunReduction<T>(
        call, plan, Sum::Empty(),
        [] __device__(double exponent) { return Sum{exponent, 1}; },
        [] __device__(Sum a, Sum b) { return a + b; },
        [] __device__(Sum sum) { return sum.Logarithm(); });
  }
};

}  // namespace tenon::ops
