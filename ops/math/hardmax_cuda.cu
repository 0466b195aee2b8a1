#include "ops/cuda/search.h"

namespace tenon::ops {

template <typename T>
struct HardmaxCuda {
  struct Plan {
    cuda::Reduction lines;
    AxisSplit split;
    size_t scratch_bytes;  // The reduction's, and then a result for each line.
  };

  Result<Plan> Reshape(const Call<HardmaxOp>& call) const {
    const Shape& shape = call.in.input.shape();
    const size_t axis = call.op.axis.In(shape.size());
    const cuda::Reduction lines(shape, Shape(1, axis));
    return Plan{lines, SplitAt(shape, axis),
                lines.scratch_bytes + lines.outputs * sizeof(int64_t)};
  }

  Status Run(const Call<HardmaxOp>& call, const Plan& plan) const {
    auto* const winners =
        reinterpret_cast<int64_t*>(call.scratch + plan.lines.scratch_bytes);
    TENON_TRY(cuda::Search<T>(call, plan.lines, SeekMaximum{.last_wins = false},
                              winners));
    const int64_t extent = plan.split.extent, inner = plan.split.inner;
    T* const y = call.out.output.mutable_data<T>();
    return cuda::ForEach(
        call.stream, call.out.output.size(), [=] __device__(int64_t i) {
          y[i] =
              cuda::Narrow<T>(winners[i / inner / extent * inner + i % inner] ==
                              i / inner % extent);
        });
  }
};

}  // namespace tenon::ops
