// The activation functions, on one float32 or float64.

#ifndef TENON_OPS_SHARED_ACTIVATIONS_H_
#define TENON_OPS_SHARED_ACTIVATIONS_H_

#include <cmath>
#include <numbers>

#include "ops/shared/epilogue.h"
#include "ops/shared/host_device.h"

namespace tenon::scalar {

// A NaN stays a NaN, and `high` wins if the bounds cross.
template <typename T>
TENON_HOST_DEVICE T Clamp(T x, T low, T high) {
  const T raised = x < low ? low : x;
  return high < raised ? high : raised;
}

template <typename T>
TENON_HOST_DEVICE T Sigmoid(T x) {
  return 1 / (1 + std::exp(-x));
}

template <typename T>
TENON_HOST_DEVICE T HardSigmoid(T x, float alpha, float beta) {
  return Clamp<T>(alpha * x + beta, 0, 1);
}

template <typename T>
TENON_HOST_DEVICE T HardSwish(T x) {
  return x * (Clamp<T>(x + 3, 0, 6) / 6);
}

template <typename T>
TENON_HOST_DEVICE T Swish(T x, float alpha) {
  return x / (1 + std::exp(-alpha * x));
}

template <typename T>
TENON_HOST_DEVICE T LeakyRelu(T x, float slope) {
  return x < 0 ? x * slope : x;
}

template <typename T>
TENON_HOST_DEVICE T Elu(T x, float alpha) {
  return x < 0 ? alpha * std::expm1(x) : x;
}

// In this form the exponential cannot overflow.
template <typename T>
TENON_HOST_DEVICE T Softplus(T x) {
  return (x < 0 ? 0 : x) + std::log1p(std::exp(-std::abs(x)));
}

template <typename T>
TENON_HOST_DEVICE T Mish(T x) {
  return x * std::tanh(Softplus(x));
}

// Both forms are written so that the negative tail does not cancel.
template <typename T>
TENON_HOST_DEVICE T Gelu(T x) {
  return x * (std::erfc(-x / std::numbers::sqrt2_v<T>) / 2);
}

template <typename T>
TENON_HOST_DEVICE T GeluTanh(T x) {
  constexpr T kScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi,
              kCubic = 0.044715;
  return x * Sigmoid(2 * kScale * (x + kCubic * x * x * x));
}

// All but Kind::kFunction.
template <typename T>
TENON_HOST_DEVICE T Activate(const Activation& activation, T x) {
  switch (activation.kind) {
    case Activation::Kind::kClamp:
      return Clamp<T>(x, activation.min, activation.max);
    case Activation::Kind::kGelu:
      return activation.alpha == 0 ? Gelu(x) : GeluTanh(x);
    case Activation::Kind::kSwish:
      return Swish(x, activation.alpha);
    case Activation::Kind::kHardSwish:
      return HardSwish(x);
    case Activation::Kind::kLeakyRelu:
      return LeakyRelu(x, activation.alpha);
    default:
      return x;
  }
}

}  // namespace tenon::scalar

#endif  // TENON_OPS_SHARED_ACTIVATIONS_H_
