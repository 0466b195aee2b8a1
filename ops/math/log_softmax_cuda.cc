#include "ops/core/kernel.h"
#include "ops/cuda/softmax.h"
#include "ops/math/log_softmax_op.h"

namespace tenon::ops {

template <typename T>
struct LogSoftmaxCuda {
  Status Run(const Call<LogSoftmaxOp>& call) const {
    const Tensor& input = call.in.input;
    return cuda::Softmax(SplitAt(input.shape(), call.op.axis.In(input.rank())),
                         /*logarithm=*/true, input.data<T>(),
                         call.out.output.mutable_data<T>(), call.stream);
  }
};

}  // namespace tenon::ops
