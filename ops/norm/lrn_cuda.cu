#include <algorithm>
#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/norm/lrn_op.h"

namespace tenon::ops {

template <typename T>
struct LRNCuda {
  Status Run(const Call<LRNOp>& call) const {
    using Number = cuda::Wide<T>;
    const AxisSplit split = SplitAt(call.in.x.shape(), 1);
    const int64_t size = call.op.size;
    const Number weight = call.op.alpha / static_cast<Number>(size),
                 bias = call.op.bias, beta = call.op.beta;
    const T* const x = call.in.x.data<T>();
    T* const y = call.out.y.mutable_data<T>();
    return cuda::ForEach(
        call.stream, call.in.x.size(), [=] __device__(int64_t i) {
          const int64_t channel = i / split.inner % split.extent;
          const int64_t above = std::min(size / 2, split.extent - 1 - channel);
          Number sum = 0;
          for (int64_t gap = -std::min((size - 1) / 2, channel); gap <= above;
               ++gap) {
            const Number neighbour = cuda::Widen(x[i + gap * split.inner]);
            sum += neighbour * neighbour;
          }
          y[i] = cuda::Narrow<T>(cuda::Widen(x[i]) /
                                 std::pow(bias + weight * sum, beta));
        });
  }
};

}  // namespace tenon::ops
