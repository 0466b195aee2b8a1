#include "ops/core/kernel.h"
#include "ops/signal/cpu_cosine_window.h"
#include "ops/signal/hamming_window_op.h"

namespace tenon::ops {

struct HammingWindowCpu {
  Status Run(const Call<HammingWindowOp>& call) const {
    const CosineWindow window = {call.op.alpha, call.op.beta};
    window.Fill(call.op.periodic, call.out.output, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
