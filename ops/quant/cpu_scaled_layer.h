// The operands of IntegerLinear and ChannelLastScaledConv, as their kernels
// take them.

#ifndef TENON_OPS_QUANT_CPU_SCALED_LAYER_H_
#define TENON_OPS_QUANT_CPU_SCALED_LAYER_H_

#include "ops/core/kernel.h"
#include "ops/fused/epilogue_of.h"
#include "ops/quant/cpu_operands.h"

namespace tenon::ops {

template <typename O>
QuantizedOperands ScaledLayerOperands(const Call<O>& call) {
  return {.left = {.values = call.in.x, .zero_point = call.in.x_zero_point},
          .right = {call.in.w, &call.in.scale, call.in.w_zero_point},
          .y = call.out.y,
          .y_scale = call.in.y_scale,
          .y_zero_point = call.in.y_zero_point,
          .epilogue = EpilogueOf<float>(call)};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_QUANT_CPU_SCALED_LAYER_H_
