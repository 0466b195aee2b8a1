#include "ops/core/kernel.h"
#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_sum_square_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct ReduceSumSquareCuda : ReduceKernel<ReduceSumSquareOp, cuda::Reduction> {
  Status Run(const Call<ReduceSumSquareOp>& call, const Plan& plan) const {
    return cuda::RunReduction<T>(
        call, plan, cuda::Total<T>{0},
        [] __device__(cuda::Total<T> x) { return WrappingMultiply(x, x); },
        cuda::Plus());
  }
};

}  // namespace tenon::ops
