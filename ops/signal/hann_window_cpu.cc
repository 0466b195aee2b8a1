#include "ops/core/kernel.h"
#include "ops/signal/cpu_cosine_window.h"
#include "ops/signal/hann_window_op.h"

namespace tenon::ops {

struct HannWindowCpu {
  Status Run(const Call<HannWindowOp>& call) const {
    constexpr CosineWindow kWindow = {0.5, 0.5};
    kWindow.Fill(call.op.periodic, call.out.output, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
