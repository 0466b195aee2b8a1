#include <limits>

#include "ops/core/kernel.h"
#include "ops/math/cumulative_kernel.h"
#include "ops/math/log_add_exp.h"
#include "ops/math/log_cum_sum_exp_op.h"

namespace tenon::ops {

template <typename T>
struct LogCumSumExpCpu {
  Status Run(const Call<LogCumSumExpOp>& call) const {
    const Tensor& x = call.in.x;
    return RunCumulative<T>(call,
                            {SplitAt(x.shape(), call.op.axis.In(x.rank()))},
                            -std::numeric_limits<T>::infinity(), LogAddExp());
  }
};

}  // namespace tenon::ops
