#include "ops/core/kernel.h"
#include "ops/cpu/reduce/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_prod_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceProdCpu : ReduceKernel<ReduceProdOp, cpu::Reduction> {
  Status Run(const Call<ReduceProdOp>& call, const Plan& plan) const {
    cpu::ReduceProduct(plan, call.in.data.data<T>(),
                       call.out.reduced.mutable_data<T>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
