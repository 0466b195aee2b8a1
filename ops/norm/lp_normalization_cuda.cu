#include <cmath>

#include "ops/cuda/reduce.h"

namespace tenon::ops {

template <typename T>
struct LpNormalizationCuda {
  struct Plan {
    cuda::Reduction lines;
    AxisSplit split;
    size_t scratch_bytes;  // The reduction's, and then a result for each line.
  };

  Result<Plan> Reshape(const Call<LpNormalizationOp>& call) const {
    const Shape& shape = call.in.input.shape();
    const size_t axis = call.op.axis.In(shape.size());
    const cuda::Reduction lines(shape, Shape(1, axis));
    return Plan{lines, SplitAt(shape, axis),
                lines.scratch_bytes + lines.outputs * sizeof(double)};
  }

  Status Run(const Call<LpNormalizationOp>& call, const Plan& plan) const {
    const T* const x = call.in.input.data<T>();
    T* const y = call.out.output.mutable_data<T>();
    auto* const norms =
        reinterpret_cast<double*>(call.scratch + plan.lines.scratch_bytes);
    const bool squares = call.op.p != 1;
    TENON_TRY(cuda::Reduce(
        call, plan.lines, x, norms, 0.0,
        [=] __device__(double value) {
          return squares ? value * value : std::abs(value);
        },
        cuda::Plus(),
        [=] __device__(double sum) { return squares ? std::sqrt(sum) : sum; }));
    const int64_t extent = plan.split.extent, inner = plan.split.inner;
    return cuda::ForEach(
        call.stream, call.out.output.size(), [=] __device__(int64_t i) {
          const double norm = norms[i / inner / extent * inner + i % inner];
          y[i] = cuda::Narrow<T>(norm == 0 ? 0 : cuda::Widen(x[i]) / norm);
        });
  }
};

}  // namespace tenon::ops
