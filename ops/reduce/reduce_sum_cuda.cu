#include "ops/core/kernel.h"
#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_sum_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceSumCuda : ReduceKernel<ReduceSumOp, cuda::Reduction> {
  Status Run(const Call<ReduceSumOp>& call, const Plan& plan) const {
    return cuda::RunReduction<T>(call, plan, cuda::Total<T>{0},
                                 cuda::Unchanged(), cuda::Plus());
  }
};

}  // namespace tenon::ops
