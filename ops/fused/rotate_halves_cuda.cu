#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/nest.h"
#include "ops/cuda/number.h"
#include "ops/fused/rotate_halves_op.h"

namespace tenon::ops {

template <typename T>
struct RotateHalvesCuda {
  // A thread takes a pair.
  Status Run(const Call<RotateHalvesOp>& call) const {
    const auto& in = call.in;
    const cuda::Nest nest = cuda::Nest::Broadcasting(
        call.out.y.shape(), {in.x.shape(), in.cos.shape(), in.sin.shape()});
    TENON_TRY(nest.Check());
    const int64_t half = call.out.y.shape().back() / 2;
    const T *x = in.x.data<T>(), *cos = in.cos.data<T>(),
            *sin = in.sin.data<T>();
    T* const y = call.out.y.mutable_data<T>();
    return cuda::ForEach(
        call.stream, call.out.y.size() / 2, [=] __device__(int64_t pair) {
          using cuda::Widen;
          const int64_t first = pair + pair / half * half;
          const cuda::Offsets at = nest.At(first);
          const float a = Widen(x[at[0]]), b = Widen(x[at[0] + half]);
          y[first] =
              cuda::Narrow<T>(a * Widen(cos[at[1]]) - b * Widen(sin[at[2]]));
          y[first + half] = cuda::Narrow<T>(b * Widen(cos[at[1] + half]) +
                                            a * Widen(sin[at[2] + half]));
        });
  }
};

}  // namespace tenon::ops
