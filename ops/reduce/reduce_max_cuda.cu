#include "ops/core/kernel.h"
#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_max_op.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {

template <typename T>
struct ReduceMaxCuda : ReduceKernel<ReduceMaxOp, cuda::Reduction> {
  Status Run(const Call<ReduceMaxOp>& call, const Plan& plan) const {
    return cuda::RunReduction<T>(call, plan, kLowest<cuda::Wide<T>>,
                                 cuda::Unchanged(), MaxKeepingNan());
  }
};

}  // namespace tenon::ops
