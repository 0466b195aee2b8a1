#include "ops/core/kernel.h"
#include "ops/cpu/reduce/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_max_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceMaxCpu : ReduceKernel<ReduceMaxOp, cpu::Reduction> {
  Status Run(const Call<ReduceMaxOp>& call, const Plan& plan) const {
    cpu::ReduceMax(plan, call.in.data.data<T>(),
                   call.out.reduced.mutable_data<T>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
