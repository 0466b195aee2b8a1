// Functions of a float32 whose result is then rounded to T. For a 16-bit T they
// give up digits that it would lose anyway: a GPU reads such elements faster
// than it could run the exact functions on them.

#ifndef TENON_OPS_CUDA_FAST_MATH_H_
#define TENON_OPS_CUDA_FAST_MATH_H_

#include <cuda_runtime.h>

#include <cmath>
#include <numbers>

#include "ops/cuda/number.h"
#include "ops/shared/activations.h"

namespace tenon::cuda {

// These two are one instruction each, with a relative error of about 2^-22.
// They flush subnormal numbers to zero.

__device__ inline float RoughExp2(float x) {
#ifdef __CUDA_ARCH__
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return x < -126 ? 0 : std::exp2(x);
#endif
}

__device__ inline float RoughReciprocal(float x) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return 1 / x;
#endif
}

template <typename T>
__device__ Wide<T> ExpFor(Wide<T> x) {
  if constexpr (Half<T>) return RoughExp2(x * std::numbers::log2e_v<float>);
  return std::exp(x);
}

template <typename T>
__device__ Wide<T> SigmoidFor(Wide<T> x) {
  if constexpr (Half<T>) return RoughReciprocal(1 + ExpFor<T>(-x));
  return scalar::Sigmoid(x);
}

template <typename T>
__device__ Wide<T> SwishFor(Wide<T> x, float alpha) {
  if constexpr (Half<T>) return x * SigmoidFor<T>(alpha * x);
  return scalar::Swish(x, alpha);
}

template <typename T>
__device__ Wide<T> GeluFor(Wide<T> x) {
  if constexpr (Half<T>) {
    // The normal distribution's tail beyond |x| is exp(-x^2 / 2) times a slowly
    // varying factor. This minimax fit has that factor to 5e-6 of its value up
    // to |x| = 14, where the tail leaves the range of float32.
    const float u = RoughReciprocal(1 + 0.30625F * std::abs(x));
    float factor = -0.0758103239F;
    factor = factor * u + 0.195171667F;
    factor = factor * u + 0.00239003598F;
    factor = factor * u + 0.137988458F;
    factor = factor * u + 0.117810241F;
    factor = factor * u + 0.122451353F;
    const float tail =
        factor * u * RoughExp2(x * x * (-std::numbers::log2e_v<float> / 2));
    return x * (x < 0 ? tail : 1 - tail);
  }
  return scalar::Gelu(x);
}

template <typename T>
__device__ Wide<T> GeluTanhFor(Wide<T> x) {
  if constexpr (Half<T>) {
    constexpr float kScale = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    return x * SigmoidFor<T>(x * (kScale + kScale * 0.044715F * x * x));
  }
  return scalar::GeluTanh(x);
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_FAST_MATH_H_
