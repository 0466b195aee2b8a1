#include "ops/core/kernel.h"
#include "ops/cpu/reduce/search.h"
#include "ops/reduce/arg_min_op.h"
#include "ops/reduce/reduce_kernel.h"

namespace tenon::ops {

template <typename T>
struct ArgMinCpu : SearchKernel<ArgMinOp, cpu::Reduction> {
  Status Run(const Call<ArgMinOp>& call, const Plan& plan) const {
    cpu::Search(plan, SeekMinimum{call.op.select_last_index},
                call.in.data.data<T>(),
                call.out.reduced.mutable_data<int64_t>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
