#include "ops/core/kernel.h"
#include "ops/signal/cpu_cosine_window.h"
#include "ops/signal/rational_hamming_window_op.h"

namespace tenon::ops {

struct RationalHammingWindowCpu {
  Status Run(const Call<RationalHammingWindowOp>& call) const {
    constexpr CosineWindow kWindow = {25.0 / 46, 1 - 25.0 / 46};
    kWindow.Fill(call.op.periodic, call.out.output, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
