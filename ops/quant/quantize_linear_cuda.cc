#include "ops/core/kernel.h"
#include "ops/cuda/quantize.h"
#include "ops/quant/quantize_linear_op.h"

namespace tenon::ops {

struct QuantizeLinearCuda {
  Status Run(const Call<QuantizeLinearOp>& call) const {
    const QuantizeLinearOp& op = call.op;
    return cuda::Quantize({call.in.y_scale, call.in.y_zero_point,
                           Axis(op.axis).In(call.in.x.rank()), op.block_size},
                          op.precision != 0
                              ? static_cast<ElementType>(op.precision)
                              : call.in.y_scale.type(),
                          op.saturate, call.in.x, call.out.y, call.stream);
  }
};

}  // namespace tenon::ops
