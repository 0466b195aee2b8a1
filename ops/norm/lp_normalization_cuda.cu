#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/lines.h"
#include "ops/cuda/reduce.h"
#include "ops/norm/lp_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct LpNormalizationCuda {
  using Plan = cuda::Lines<double>;

  Result<Plan> Reshape(const Call<LpNormalizationOp>& call) const {
    const Shape& shape = call.in.input.shape();
    return Plan(shape, call.op.axis.In(shape.size()));
  }

  Status Run(const Call<LpNormalizationOp>& call, const Plan& plan) const {
    const T* const x = call.in.input.data<T>();
    T* const y = call.out.output.mutable_data<T>();
    const auto norms = plan.ResultsIn(call.scratch);
    const bool squares = call.op.p != 1;
    TENON_TRY(cuda::Reduce(
        call, plan.reduction, x, norms.data, 0.0,
        [=] __device__(double value) {
          return squares ? value * value : std::abs(value);
        },
        cuda::Plus(),
        [=] __device__(double sum) { return squares ? std::sqrt(sum) : sum; }));
    return cuda::ForEach(
        call.stream, call.out.output.size(), [=] __device__(int64_t i) {
          const double norm = norms.Of(i);
          y[i] = cuda::Narrow<T>(norm == 0 ? 0 : cuda::Widen(x[i]) / norm);
        });
  }
};

}  // namespace tenon::ops
