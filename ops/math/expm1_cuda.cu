#include <cmath>

#include "ops/cuda/map.h"

namespace tenon::ops {

template <typename T>
struct Expm1Cuda {
  Status Run(const Call<Expm1Op>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::expm1(x); });
  }
};

}  // namespace tenon::ops
