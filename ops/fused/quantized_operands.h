// The operands of the quantised products and convolutions in one form, for the
// kernels of every backend.

#ifndef TENON_OPS_FUSED_QUANTIZED_OPERANDS_H_
#define TENON_OPS_FUSED_QUANTIZED_OPERANDS_H_

#include <optional>
#include <type_traits>

#include "ops/core/epilogue_of.h"
#include "ops/core/kernel.h"
#include "ops/shared/epilogue.h"

namespace tenon::ops {

struct QuantizedTensor {
  const Tensor& values;
  // Null if the product's output is int32.
  const Tensor* scale = nullptr;
  // Null for zero.
  const Tensor* zero_point = nullptr;
};

struct QuantizedOperands {
  QuantizedTensor left;
  QuantizedTensor right;
  const Tensor* bias = nullptr;
  Tensor& y;
  const Tensor* y_scale = nullptr;
  const Tensor* y_zero_point = nullptr;
  std::optional<Epilogue<float>> epilogue;
};

template <typename O>
QuantizedOperands MatMulIntegerOperands(const Call<O>& call) {
  return {.left = {.values = call.in.a, .zero_point = call.in.a_zero_point},
          .right = {.values = call.in.b, .zero_point = call.in.b_zero_point},
          .y = call.out.y};
}

template <typename O>
QuantizedOperands QLinearMatMulOperands(const Call<O>& call) {
  return {.left = {call.in.a, &call.in.a_scale, &call.in.a_zero_point},
          .right = {call.in.b, &call.in.b_scale, &call.in.b_zero_point},
          .y = call.out.y,
          .y_scale = &call.in.y_scale,
          .y_zero_point = &call.in.y_zero_point};
}

template <typename O>
QuantizedOperands ConvIntegerOperands(const Call<O>& call) {
  return {.left = {.values = call.in.x, .zero_point = call.in.x_zero_point},
          .right = {.values = call.in.w, .zero_point = call.in.w_zero_point},
          .y = call.out.y};
}

template <typename O>
QuantizedOperands QLinearConvOperands(const Call<O>& call) {
  return {.left = {call.in.x, &call.in.x_scale, &call.in.x_zero_point},
          .right = {call.in.w, &call.in.w_scale, &call.in.w_zero_point},
          .bias = call.in.b,
          .y = call.out.y,
          .y_scale = &call.in.y_scale,
          .y_zero_point = &call.in.y_zero_point};
}

// Of ChannelLastScaledConv, or of a Linear with one branch of 8-bit weights.
template <typename O>
QuantizedOperands ScaledLayerOperands(const Call<O>& call) {
  const Tensor* scale;
  if constexpr (std::is_pointer_v<decltype(call.in.w_scale)>) {
    scale = call.in.w_scale;
  } else {
    scale = &call.in.w_scale;
  }
  return {.left = {.values = call.in.x, .zero_point = call.in.x_zero_point},
          .right = {call.in.w, scale, call.in.w_zero_point},
          .y = call.out.y,
          .y_scale = call.in.y_scale,
          .y_zero_point = call.in.y_zero_point,
          .epilogue = EpilogueOf<float>(call)};
}

// The operands of a MatMul as stacks of matrices, of one rank.
struct MatrixStacks {
  MatrixStacks(const Shape& left, const Shape& right);

  // The shapes of parameters with one for each row of A, or column of B.
  Shape Rows() const;
  Shape Columns() const;

  Shape a;
  Shape b;
};

// The shape with which a scale or a zero point broadcasts to `lines`.
Shape ParameterShape(const Tensor* parameter, const Shape& lines);

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_QUANTIZED_OPERANDS_H_
