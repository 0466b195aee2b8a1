#include "ops/core/kernel.h"
#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_l1_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct ReduceL1Cuda : ReduceKernel<ReduceL1Op, cuda::Reduction> {
  Status Run(const Call<ReduceL1Op>& call, const Plan& plan) const {
    return cuda::RunReduction<T>(
        call, plan, cuda::Total<T>{0},
        [] __device__(cuda::Total<T> x) {
          return x > 0 ? x : WrappingNegate(x);
        },
        cuda::Plus());
  }
};

}  // namespace tenon::ops
