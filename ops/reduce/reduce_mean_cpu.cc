#include "ops/core/kernel.h"
#include "ops/cpu/reduce/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_mean_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceMeanCpu : ReduceKernel<ReduceMeanOp, cpu::Reduction> {
  Status Run(const Call<ReduceMeanOp>& call, const Plan& plan) const {
    cpu::ReduceMean(plan, call.in.data.data<T>(),
                    call.out.reduced.mutable_data<T>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
