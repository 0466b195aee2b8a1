#include <cmath>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cuda/reduce.h"
#include "ops/reduce/reduce_kernel.h"
#include "ops/reduce/reduce_prod_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {
namespace {

// A product with its exponent kept apart. Of large and small factors in turn,
// one thread's share would otherwise overflow and the next's underflow.
struct Scaled {
  __device__ static Scaled Of(double number, int64_t exponent = 0) {
    int own = 0;
    const double fraction = std::frexp(number, &own);
    return {fraction, std::isfinite(number) ? exponent + own : 0};
  }

  __device__ double Number() const {
    constexpr int64_t kBeyondFloat64 = 4096;
    return std::ldexp(fraction,
                      static_cast<int>(scalar::Clamp(exponent, -kBeyondFloat64,
                                                     kBeyondFloat64)));
  }

  double fraction;
  int64_t exponent;
};

}  // namespace

template <typename T>
struct ReduceProdCuda : ReduceKernel<ReduceProdOp, cuda::Reduction> {
  Status Run(const Call<ReduceProdOp>& call, const Plan& plan) const {
    return cuda::RunReduction<T>(call, plan, T{1}, cuda::Unchanged(),
                                 cuda::Times());
  }
};

template <cuda::Floating T>
struct ReduceProdCuda<T> : ReduceKernel<ReduceProdOp, cuda::Reduction> {
  Status Run(const Call<ReduceProdOp>& call, const Plan& plan) const {
    return cuda::RunReduction<T>(
        call, plan, Scaled{1, 0},
        [] __device__(double x) { return Scaled::Of(x); },
        [] __device__(Scaled a, Scaled b) {
          return Scaled::Of(a.fraction * b.fraction, a.exponent + b.exponent);
        },
        [] __device__(Scaled product) { return product.Number(); });
  }
};

}  // namespace tenon::ops
