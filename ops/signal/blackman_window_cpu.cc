#include "ops/core/kernel.h"
#include "ops/signal/blackman_window_op.h"
#include "ops/signal/cpu_cosine_window.h"

namespace tenon::ops {

struct BlackmanWindowCpu {
  Status Run(const Call<BlackmanWindowOp>& call) const {
    constexpr CosineWindow kWindow = {0.42, 0.5, 0.08};
    kWindow.Fill(call.op.periodic, call.out.output, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
