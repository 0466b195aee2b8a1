#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"

namespace tenon::ops {

template <typename T>
struct ReduceProdCuda : ReduceKernel<ReduceProdOp, cuda::Reduction> {
  Status Run(const Call<ReduceProdOp>& call, const Plan& plan) const {
    return cuda::RunReduction<T>(call, plan, cuda::Total<T>{1},
                                 cuda::Unchanged(), cuda::Times());
  }
};

}  // namespace tenon::ops
