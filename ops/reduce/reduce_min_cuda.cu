#include "ops/core/kernel.h"
#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_min_op.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {

template <typename T>
struct ReduceMinCuda : ReduceKernel<ReduceMinOp, cuda::Reduction> {
  Status Run(const Call<ReduceMinOp>& call, const Plan& plan) const {
    return cuda::RunReduction<T>(call, plan, kHighest<cuda::Wide<T>>,
                                 cuda::Unchanged(), MinKeepingNan());
  }
};

}  // namespace tenon::ops
