#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_l2_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceL2Cuda : ReduceKernel<ReduceL2Op, cuda::Reduction> {
  Status Run(const Call<ReduceL2Op>& call, const Plan& plan) const {
    return cuda::RunReduction<T>(
        call, plan, 0.0, [] __device__(double x) { return x * x; },
        cuda::Plus(), [] __device__(double sum) { return std::sqrt(sum); });
  }
};

}  // namespace tenon::ops
