#include <cmath>
#include <numbers>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/gelu_op.h"

namespace tenon::ops {

template <typename T>
struct GeluCpu {
  // Both are written so that the negative tail does not cancel.
  static T Exact(T x) {
    return Gated(x, std::erfc(-x / std::numbers::sqrt2) / 2);
  }

  static T Approximate(T x) {
    const T u = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
    return Gated(x, 1 / (1 + std::exp(-2 * u)));
  }

  // The limit at -infinity is 0, where the product would be NaN.
  static T Gated(T x, T gate) { return gate == 0 ? 0 : x * gate; }

  Status Run(const Call<GeluOp>& call) const {
    if (call.op.approximate == GeluOp::Approximate::kTanh) {
      return RunUnary<T>(call, Approximate, cpu::GeluTanh);
    }
    return RunUnary<T>(call, Exact, cpu::Gelu);
  }
};

}  // namespace tenon::ops
