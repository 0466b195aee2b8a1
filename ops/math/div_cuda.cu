#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/div_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct DivCuda {
  Status Run(const Call<DivOp>& call) const {
    const cuda::Faults faults = cuda::FaultsOf(call);
    return cuda::RunBinary<T>(call, [=] __device__(auto a, auto b) {
      if (std::is_integral_v<T> && b == 0)
        faults.Report(cuda::Fault::Kind::kDivision);
      return WrappingDivide(a, b);
    });
  }
};

}  // namespace tenon::ops
