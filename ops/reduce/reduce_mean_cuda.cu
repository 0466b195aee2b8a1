#include <algorithm>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cuda/column_means.h"
#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_mean_op.h"

namespace tenon::ops {

template <typename T>
struct ReduceMeanCuda : ReduceKernel<ReduceMeanOp, cuda::Reduction> {
  Status Run(const Call<ReduceMeanOp>& call, const Plan& plan) const {
    if constexpr (cuda::BulkFloat<T>) {
      TENON_ASSIGN(const bool done,
                   cuda::TryColumnMeans(plan, call.in.data.data<T>(),
                                        call.out.reduced.mutable_data<T>(),
                                        call.stream));
      if (done) return Ok();
    }
    using Sum = std::conditional_t<std::is_integral_v<T>, __int128, double>;
    const int64_t terms = std::max<int64_t>(plan.terms, 1);
    return cuda::RunReduction<T>(
        call, plan, Sum{0}, cuda::Unchanged(),
        [] __device__(Sum a, Sum b) { return a + b; },
        [=] __device__(Sum sum) { return sum / terms; });
  }
};

}  // namespace tenon::ops
