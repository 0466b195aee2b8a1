#include "ops/core/kernel.h"
#include "ops/cpu/normalize/softmax.h"
#include "ops/math/log_softmax_op.h"

namespace tenon::ops {

template <typename T>
struct LogSoftmaxCpu {
  Status Run(const Call<LogSoftmaxOp>& call) const {
    const Tensor& input = call.in.input;
    cpu::LogSoftmax(SplitAt(input.shape(), call.op.axis.In(input.rank())),
                    input.data<T>(), call.out.output.mutable_data<T>(),
                    call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
