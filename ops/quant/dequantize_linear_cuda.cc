#include "ops/core/kernel.h"
#include "ops/cuda/quantize.h"
#include "ops/quant/dequantize_linear_op.h"

namespace tenon::ops {

struct DequantizeLinearCuda {
  Status Run(const Call<DequantizeLinearOp>& call) const {
    return cuda::Dequantize(
        {call.in.x_scale, call.in.x_zero_point,
         Axis(call.op.axis).In(call.in.x.rank()), call.op.block_size},
        call.in.x, call.out.y, call.stream);
  }
};

}  // namespace tenon::ops
