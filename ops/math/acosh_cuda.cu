#include <cmath>

#include "ops/cuda/map.h"

namespace tenon::ops {

template <typename T>
struct AcoshCuda {
  Status Run(const Call<AcoshOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::acosh(x); });
  }
};

}  // namespace tenon::ops
