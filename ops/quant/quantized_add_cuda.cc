#include "ops/core/kernel.h"
#include "ops/cuda/quantize.h"
#include "ops/quant/quantized_add_op.h"

namespace tenon::ops {

struct QuantizedAddCuda {
  Status Run(const Call<QuantizedAddOp>& call) const {
    return cuda::AddQuantized(call.in.a, call.in.b, call.out.c, call.op.scales,
                              call.op.zero_points, call.op.relu, call.stream);
  }
};

}  // namespace tenon::ops
