#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/cpu/normalize/layer_norm.h"
#include "ops/norm/layer_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct LayerNormalizationCpu {
  struct Plan {
    int64_t rows;
    int64_t columns;
    // Set for an operand that is not simply one value for each column, and so
    // takes a pass of its own.
    std::optional<cpu::Broadcast> scale;
    std::optional<cpu::Broadcast> bias;
  };

  Result<Plan> Reshape(const Call<LayerNormalizationOp>& call) const {
    const Shape& shape = call.in.x.shape();
    const size_t axis = call.op.axis.In(shape.size());
    Plan plan = {Product(shape.slice(0, axis)), Product(shape.slice(axis))};
    const auto is_row = [&](const Shape& operand) {
      const size_t outer =
          operand.size() - std::min(operand.size(), shape.size() - axis);
      return Product(operand.slice(0, outer)) == 1 &&
             Product(operand) == plan.columns;
    };
    if (!is_row(call.in.scale.shape())) {
      plan.scale = cpu::Broadcast(shape, {shape, call.in.scale.shape()});
    }
    if (call.in.b != nullptr && (plan.scale || !is_row(call.in.b->shape()))) {
      plan.bias = cpu::Broadcast(shape, {shape, call.in.b->shape()});
    }
    return plan;
  }

  Status Run(const Call<LayerNormalizationOp>& call, const Plan& plan) const {
    const auto statistic = [](Tensor* output) {
      return output != nullptr ? output->mutable_data<float>() : nullptr;
    };
    const T* scale = call.in.scale.data<T>();
    const T* bias = call.in.b != nullptr ? call.in.b->data<T>() : nullptr;
    T* y = call.out.y.mutable_data<T>();
    cpu::LayerNorm(
        cpu::LayerNormArguments<T>{
            .rows = plan.rows,
            .columns = plan.columns,
            .epsilon = call.op.epsilon,
            .input = call.in.x.data<T>(),
            .output = y,
            .scale = plan.scale ? nullptr : scale,
            .bias = plan.bias ? nullptr : bias,
            .mean = statistic(call.out.mean),
            .inverse_deviation = statistic(call.out.inv_std_dev),
        },
        call.pool);
    if (plan.scale)
      cpu::Map(*plan.scale, y, scale, y, call.pool, std::multiplies<T>());
    if (plan.bias) cpu::Map(*plan.bias, y, bias, y, call.pool, std::plus<T>());
    return Ok();
  }
};

}  // namespace tenon::ops
