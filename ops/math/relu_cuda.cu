#include "ops/cuda/map.h"

namespace tenon::ops {

template <typename T>
struct ReluCuda {
  Status Run(const Call<ReluOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return x < 0 ? 0 : x; });
  }
};

}  // namespace tenon::ops
