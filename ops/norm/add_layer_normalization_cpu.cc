#include <optional>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/norm/add_layer_normalization_op.h"
#include "ops/norm/cpu_row_normalizer.h"

namespace tenon::ops {

template <typename T>
struct AddLayerNormalizationCpu {
  struct Plan {
    std::optional<cpu::Broadcast> x_bias;
    cpu::Broadcast skip;
    RowNormalizer normalizer;
  };

  Result<Plan> Reshape(const Call<AddLayerNormalizationOp>& call) const {
    const Shape &x = call.in.x.shape(), &y = call.out.y.shape();
    std::optional<cpu::Broadcast> x_bias;
    if (call.in.x_bias != nullptr)
      x_bias = cpu::Broadcast(y, {x, call.in.x_bias->shape()});
    return Plan{x_bias,
                cpu::Broadcast(y, {x_bias ? y : x, call.in.skip.shape()}),
                RowNormalizer(y, Axis{-1}, call.in.scale, call.in.b)};
  }

  Status Run(const Call<AddLayerNormalizationOp>& call,
             const Plan& plan) const {
    T* const y = call.out.y.mutable_data<T>();
    T* const sum =
        call.out.sum != nullptr ? call.out.sum->mutable_data<T>() : y;
    const T* const x = call.in.x.data<T>();
    if (plan.x_bias)
      cpu::Add(*plan.x_bias, x, call.in.x_bias->data<T>(), sum, call.pool);
    cpu::Add(plan.skip, plan.x_bias ? sum : x, call.in.skip.data<T>(), sum,
             call.pool);
    plan.normalizer.Run(
        cpu::LayerNormArguments<T>{.epsilon = call.op.epsilon,
                                   .input = sum,
                                   .output = y,
                                   .scale = call.in.scale.data<T>(),
                                   .bias = DataOrNull<T>(call.in.b),
                                   .subtracts_mean = call.op.subtracts_mean},
        call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
