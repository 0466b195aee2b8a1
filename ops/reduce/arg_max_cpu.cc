#include "ops/core/kernel.h"
#include "ops/cpu/reduce/search.h"
#include "ops/reduce/arg_max_op.h"
#include "ops/reduce/reduce_kernel.h"

namespace tenon::ops {

template <typename T>
struct ArgMaxCpu : SearchKernel<ArgMaxOp, cpu::Reduction> {
  Status Run(const Call<ArgMaxOp>& call, const Plan& plan) const {
    cpu::Search(plan, SeekMaximum{call.op.select_last_index},
                call.in.data.data<T>(),
                call.out.reduced.mutable_data<int64_t>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
