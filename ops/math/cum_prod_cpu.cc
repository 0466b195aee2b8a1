#include "ops/core/kernel.h"
#include "ops/math/cum_prod_op.h"
#include "ops/math/cumulative_kernel.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct CumProdCpu {
  Status Run(const Call<CumProdOp>& call) const {
    return RunCumulative<T>(call, /*identity=*/1, [](auto a, auto b) {
      return WrappingMultiply(a, b);
    });
  }
};

}  // namespace tenon::ops
