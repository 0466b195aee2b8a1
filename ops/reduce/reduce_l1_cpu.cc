#include "ops/core/kernel.h"
#include "ops/cpu/reduce/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_l1_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceL1Cpu : ReduceKernel<ReduceL1Op, cpu::Reduction> {
  Status Run(const Call<ReduceL1Op>& call, const Plan& plan) const {
    cpu::ReduceL1(plan, call.in.data.data<T>(),
                  call.out.reduced.mutable_data<T>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
