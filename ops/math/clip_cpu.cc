#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/clip_op.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/shared/activations.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {

template <typename T>
struct ClipCpu {
  static Result<T> Bound(const char* name, const Tensor* bound, T otherwise) {
    if (bound == nullptr) return otherwise;
    if (bound->size() == 1) return *bound->data<T>();
    return Invalid("input ", name, " must have one element, but its shape is ",
                   bound->shape());
  }

  Status Run(const Call<ClipOp>& call) const {
    TENON_ASSIGN(const T low, Bound("min", call.in.min, kLowest<T>));
    TENON_ASSIGN(const T high, Bound("max", call.in.max, kHighest<T>));
    const auto clip = [=](T x) { return scalar::Clamp(x, low, high); };
    return RunUnary<T>(call, clip, cpu::Clamp, low, high);
  }
};

}  // namespace tenon::ops
