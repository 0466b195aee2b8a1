#include "ops/core/kernel.h"
#include "ops/cuda/convert.h"
#include "ops/tensor/bit_cast_op.h"

namespace tenon::ops {

struct BitCastCuda {
  Status Run(const Call<BitCastOp>& call) const {
    const Tensor& input = call.in.input;
    // Other kernels rely on a bool being 0 or 1.
    const ElementType seen =
        call.op.to == ElementType::kBool ? ElementType::kUint8 : call.op.to;
    return cuda::Convert(
        Tensor::Borrow(seen, input.shape(), input.raw(), call.device),
        call.out.output, call.stream);
  }
};

}  // namespace tenon::ops
