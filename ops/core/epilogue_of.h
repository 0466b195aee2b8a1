// The bias, residual and activation of a fused operator, as primitives take
// them.

#ifndef TENON_OPS_CORE_EPILOGUE_OF_H_
#define TENON_OPS_CORE_EPILOGUE_OF_H_

#include <limits>

#include "ops/core/attribute_groups.h"
#include "ops/core/kernel.h"
#include "ops/shared/epilogue.h"

namespace tenon::ops {

inline Activation ActivationOf(const ActivationAttributes& given) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  if (given.function != nullptr) {
    return {.kind = given.function->kind,
            .alpha = given.alpha.value_or(0),
            .beta = given.beta.value_or(0),
            .function = given.function->apply};
  }
  if (!given.min && !given.max) return {};
  return Activation::Clamp(given.min.value_or(-kInfinity),
                           given.max.value_or(kInfinity));
}

template <typename T, typename O>
Epilogue<T> EpilogueOf(const Call<O>& call) {
  return {.bias = DataOrNull<T>(call.in.b),
          .residual = DataOrNull<T>(call.in.residual),
          .residual_stride = call.out.y.shape().back(),
          .activation = ActivationOf(call.op.activation)};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_EPILOGUE_OF_H_
