#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/celu_op.h"

namespace tenon::ops {

struct CeluCpu {
  Status Run(const Call<CeluOp>& call) const {
    cpu::Elu(call.in.x.data<float>(), call.out.y.mutable_data<float>(),
             call.in.x.size(),
             {.depth = call.op.alpha, .rate = 1 / call.op.alpha}, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
