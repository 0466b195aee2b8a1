#include "ops/core/kernel.h"
#include "ops/cuda/convert.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/cast_options.h"

namespace tenon::ops {

struct CastCuda {
  Status Run(const Call<CastOp>& call) const {
    return cuda::Convert(call.in.input, call.out.output, call.stream,
                         OptionsOf(call.op));
  }
};

}  // namespace tenon::ops
