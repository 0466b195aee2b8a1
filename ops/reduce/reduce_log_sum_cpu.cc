#include "ops/core/kernel.h"
#include "ops/cpu/reduce/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_log_sum_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceLogSumCpu : ReduceKernel<ReduceLogSumOp, cpu::Reduction> {
  Status Run(const Call<ReduceLogSumOp>& call, const Plan& plan) const {
    cpu::ReduceLogSum(plan, call.in.data.data<T>(),
                      call.out.reduced.mutable_data<T>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
