#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/gelu_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct GeluCpu {
  Status Run(const Call<GeluOp>& call) const {
    if (call.op.approximate == GeluOp::Approximate::kTanh) {
      return RunUnary<T>(call, scalar::GeluTanh<T>, cpu::GeluTanh);
    }
    return RunUnary<T>(call, scalar::Gelu<T>, cpu::Gelu);
  }
};

void ActivateGelu(const GeluOp& op, const FloatBlock& block) {
  if (op.approximate == GeluOp::Approximate::kTanh) return cpu::GeluTanh(block);
  cpu::Gelu(block);
}

}  // namespace tenon::ops
