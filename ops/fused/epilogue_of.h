// The bias, residual and activation of a fused operator, as primitives take
// them.

#ifndef TENON_OPS_FUSED_EPILOGUE_OF_H_
#define TENON_OPS_FUSED_EPILOGUE_OF_H_

#include <limits>

#include "ops/core/kernel.h"
#include "ops/shared/epilogue.h"

namespace tenon::ops {

template <typename O>
Activation ActivationOf(const O& op) {
  using Kind = Activation::Kind;
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  switch (op.activation) {
    case O::Activation::kNone:
      return {};
    case O::Activation::kClamp:
      return Activation::Clamp(op.min.value_or(-kInfinity),
                               op.max.value_or(kInfinity));
    case O::Activation::kGelu:
      return Activation::Gelu();
    case O::Activation::kGeluTanh:
      return {Kind::kGeluTanh};
    case O::Activation::kSwish:
      return {Kind::kSwish};
    case O::Activation::kHardSwish:
      return {Kind::kHardSwish};
    case O::Activation::kLeakyRelu:
      return {.kind = Kind::kLeakyRelu, .slope = op.slope.value_or(0)};
  }
}

template <typename T, typename O>
Epilogue<T> EpilogueOf(const Call<O>& call) {
  return {.bias = DataOrNull<T>(call.in.b),
          .residual = DataOrNull<T>(call.in.residual),
          .residual_stride = call.out.y.shape().back(),
          .activation = ActivationOf(call.op)};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_EPILOGUE_OF_H_
