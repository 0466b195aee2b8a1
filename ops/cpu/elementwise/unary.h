// Float32 functions of one array. The output may be the input, and NaN gives
// NaN. The -inl.h files state their accuracy. Other types go through map.h.

#ifndef TENON_OPS_CPU_ELEMENTWISE_UNARY_H_
#define TENON_OPS_CPU_ELEMENTWISE_UNARY_H_

#include <cstdint>

#include "ops/shared/epilogue.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// What a function is applied to.
struct FloatArray {
  // Spread over the pool's threads.
  FloatArray(const float* input, float* output, int64_t count, ThreadPool& pool)
      : input(input), output{output, 1, count}, pool(&pool) {}
  // In place, on the calling thread.
  FloatArray(const FloatBlock& block) : input(block.values), output(block) {}

  const float* input;  // Laid out as the output is.
  FloatBlock output;
  ThreadPool* pool = nullptr;
};

// If low > high, every result is high.
void Clamp(const FloatArray& array, float low, float high);
void LeakyRelu(const FloatArray& array, float slope);
// slope * x + offset, limited to [0, 1].
void HardSigmoid(const FloatArray& array, float slope, float offset);
// x * sigmoid(rate * x).
void Swish(const FloatArray& array, float rate);

// x < 0 ? depth * (e^(rate * x) - 1) : slope * x.
struct EluCurve {
  float depth = 1;
  float rate = 1;
  float slope = 1;
};
void Elu(const FloatArray& array, EluCurve curve);

void Relu(const FloatArray& array);
void HardSwish(const FloatArray& array);
void Softsign(const FloatArray& array);
void Sigmoid(const FloatArray& array);
void Gelu(const FloatArray& array);
void GeluTanh(const FloatArray& array);
void Softplus(const FloatArray& array);
void Mish(const FloatArray& array);

void Abs(const FloatArray& array);
void Negate(const FloatArray& array);
void Ceil(const FloatArray& array);
void Floor(const FloatArray& array);
// Halves go to the even neighbour.
void Round(const FloatArray& array);

void Reciprocal(const FloatArray& array);
void Sqrt(const FloatArray& array);
void Exp(const FloatArray& array);
void Log(const FloatArray& array);
void Expm1(const FloatArray& array);
void Log1p(const FloatArray& array);
void Sin(const FloatArray& array);
void Cos(const FloatArray& array);
void Asin(const FloatArray& array);
void Acos(const FloatArray& array);
void Atan(const FloatArray& array);
void Erf(const FloatArray& array);
void Tanh(const FloatArray& array);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_UNARY_H_
