#include "ops/core/kernel.h"
#include "ops/math/cum_sum_op.h"
#include "ops/math/cumulative_kernel.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct CumSumCpu {
  Status Run(const Call<CumSumOp>& call) const {
    return RunCumulative<T>(call, /*identity=*/0,
                            [](auto a, auto b) { return WrappingAdd(a, b); });
  }
};

}  // namespace tenon::ops
