#include "ops/core/kernel.h"
#include "ops/cpu/reduce/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_min_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceMinCpu : ReduceKernel<ReduceMinOp, cpu::Reduction> {
  Status Run(const Call<ReduceMinOp>& call, const Plan& plan) const {
    cpu::ReduceMin(plan, call.in.data.data<T>(),
                   call.out.reduced.mutable_data<T>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
