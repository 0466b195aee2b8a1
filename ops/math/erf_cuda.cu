#include <cmath>

#include "ops/cuda/map.h"

namespace tenon::ops {

template <typename T>
struct ErfCuda {
  Status Run(const Call<ErfOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::erf(x); });
  }
};

}  // namespace tenon::ops
