#include "ops/core/kernel.h"
#include "ops/cpu/reduce/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_sum_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceSumCpu : ReduceKernel<ReduceSumOp, cpu::Reduction> {
  Status Run(const Call<ReduceSumOp>& call, const Plan& plan) const {
    cpu::ReduceSum(plan, call.in.data.data<T>(),
                   call.out.reduced.mutable_data<T>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
