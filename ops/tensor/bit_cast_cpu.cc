#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cpu/copy/dense_copy.h"
#include "ops/tensor/bit_cast_op.h"

namespace tenon::ops {

struct BitCastCpu {
  Status Run(const Call<BitCastOp>& call) const {
    const Tensor& input = call.in.input;
    std::byte* output = call.out.output.mutable_raw();
    if (call.op.to == ElementType::kBool) {
      // Other kernels rely on a bool being 0 or 1.
      cpu::Convert(ElementType::kUint8, input.raw(), ElementType::kBool, output,
                   input.size(), {}, call.pool);
    } else {
      cpu::DenseCopy(input.raw(), output, input.bytes(), call.pool);
    }
    return Ok();
  }
};

}  // namespace tenon::ops
