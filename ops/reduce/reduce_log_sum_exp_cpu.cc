#include "ops/core/kernel.h"
#include "ops/cpu/reduce/log_sum_exp.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_log_sum_exp_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceLogSumExpCpu : ReduceKernel<ReduceLogSumExpOp, cpu::Reduction> {
  Status Run(const Call<ReduceLogSumExpOp>& call, const Plan& plan) const {
    cpu::ReduceLogSumExp(plan, call.in.data.data<T>(),
                         call.out.reduced.mutable_data<T>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
