#include "ops/core/kernel.h"
#include "ops/cuda/search.h"
#include "ops/reduce/arg_max_op.h"
#include "ops/reduce/reduce_kernel.h"

namespace tenon::ops {

template <typename T>
struct ArgMaxCuda : SearchKernel<ArgMaxOp, cuda::Reduction> {
  Status Run(const Call<ArgMaxOp>& call, const Plan& plan) const {
    return cuda::Search<T>(call, plan, SeekMaximum{call.op.select_last_index},
                           call.out.reduced.mutable_data<int64_t>());
  }
};

}  // namespace tenon::ops
