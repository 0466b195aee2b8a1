#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/clip_op.h"
#include "ops/shared/activations.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {

template <typename T>
struct ClipCuda {
  static Result<const T*> Bound(const char* name, const Tensor* bound) {
    if (bound == nullptr) return nullptr;
    if (bound->size() == 1) return bound->data<T>();
    return Invalid("input ", name, " must have one element, but its shape is ",
                   bound->shape());
  }

  Status Run(const Call<ClipOp>& call) const {
    TENON_ASSIGN(const T* const low, Bound("min", call.in.min));
    TENON_ASSIGN(const T* const high, Bound("max", call.in.max));
    return cuda::RunUnary<T>(call, [=] __device__(cuda::Wide<T> x) {
      return scalar::Clamp(
          x, low != nullptr ? cuda::Widen(*low) : kLowest<cuda::Wide<T>>,
          high != nullptr ? cuda::Widen(*high) : kHighest<cuda::Wide<T>>);
    });
  }
};

}  // namespace tenon::ops
