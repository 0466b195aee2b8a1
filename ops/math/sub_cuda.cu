#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/sub_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct SubCuda {
  Status Run(const Call<SubOp>& call) const {
    return cuda::RunBinary<T>(
        call, [] __device__(auto a, auto b) { return WrappingSubtract(a, b); });
  }
};

}  // namespace tenon::ops
