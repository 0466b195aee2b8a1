#include "ops/core/kernel.h"
#include "ops/cpu/normalize/softmax.h"
#include "ops/math/softmax_op.h"

namespace tenon::ops {

template <typename T>
struct SoftmaxCpu {
  Status Run(const Call<SoftmaxOp>& call) const {
    const Tensor& input = call.in.input;
    cpu::Softmax(SplitAt(input.shape(), call.op.axis.In(input.rank())),
                 input.data<T>(), call.out.output.mutable_data<T>(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
