#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/add_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct AddCuda {
  Status Run(const Call<AddOp>& call) const {
    return cuda::RunBinary<T>(
        call, [] __device__(auto a, auto b) { return WrappingAdd(a, b); });
  }
};

}  // namespace tenon::ops
