#include "ops/core/kernel.h"
#include "ops/cuda/lines.h"
#include "ops/cuda/search.h"
#include "ops/math/hardmax_op.h"

namespace tenon::ops {

template <typename T>
struct HardmaxCuda {
  using Plan = cuda::Lines<int64_t>;

  Result<Plan> Reshape(const Call<HardmaxOp>& call) const {
    const Shape& shape = call.in.input.shape();
    return Plan(shape, call.op.axis.In(shape.size()));
  }

  Status Run(const Call<HardmaxOp>& call, const Plan& plan) const {
    const auto winners = plan.ResultsIn(call.scratch);
    TENON_TRY(cuda::Search<T>(call, plan.reduction,
                              SeekMaximum{.last_wins = false}, winners.data));
    const int64_t extent = plan.split.extent, inner = plan.split.inner;
    T* const y = call.out.output.mutable_data<T>();
    return cuda::ForEach(
        call.stream, call.out.output.size(), [=] __device__(int64_t i) {
          y[i] = cuda::Narrow<T>(winners.Of(i) == i / inner % extent);
        });
  }
};

}  // namespace tenon::ops
