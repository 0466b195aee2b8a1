// Float32 functions of one array. The output may be the input, and NaN gives
// NaN. The -inl.h files state their accuracy. Other types go through map.h.

#ifndef TENON_OPS_CPU_ELEMENTWISE_UNARY_H_
#define TENON_OPS_CPU_ELEMENTWISE_UNARY_H_

#include <cstdint>

#include "runtime/thread_pool.h"

namespace tenon::cpu {

// If low > high, every result is high.
void Clamp(const float* input, float* output, int64_t count, float low,
           float high, ThreadPool& pool);
void LeakyRelu(const float* input, float* output, int64_t count, float slope,
               ThreadPool& pool);
// slope * x + offset, limited to [0, 1].
void HardSigmoid(const float* input, float* output, int64_t count, float slope,
                 float offset, ThreadPool& pool);
// x * sigmoid(rate * x).
void Swish(const float* input, float* output, int64_t count, float rate,
           ThreadPool& pool);

// x < 0 ? depth * (e^(rate * x) - 1) : slope * x.
struct EluCurve {
  float depth = 1;
  float rate = 1;
  float slope = 1;
};
void Elu(const float* input, float* output, int64_t count, EluCurve curve,
         ThreadPool& pool);

void Relu(const float* input, float* output, int64_t count, ThreadPool& pool);
void HardSwish(const float* input, float* output, int64_t count,
               ThreadPool& pool);
void Softsign(const float* input, float* output, int64_t count,
              ThreadPool& pool);
void Sigmoid(const float* input, float* output, int64_t count,
             ThreadPool& pool);
void Gelu(const float* input, float* output, int64_t count, ThreadPool& pool);
void GeluTanh(const float* input, float* output, int64_t count,
              ThreadPool& pool);
void Softplus(const float* input, float* output, int64_t count,
              ThreadPool& pool);
void Mish(const float* input, float* output, int64_t count, ThreadPool& pool);

void Abs(const float* input, float* output, int64_t count, ThreadPool& pool);
void Negate(const float* input, float* output, int64_t count, ThreadPool& pool);
void Ceil(const float* input, float* output, int64_t count, ThreadPool& pool);
void Floor(const float* input, float* output, int64_t count, ThreadPool& pool);
// Halves go to the even neighbour.
void Round(const float* input, float* output, int64_t count, ThreadPool& pool);

void Reciprocal(const float* input, float* output, int64_t count,
                ThreadPool& pool);
void Sqrt(const float* input, float* output, int64_t count, ThreadPool& pool);
void Exp(const float* input, float* output, int64_t count, ThreadPool& pool);
void Log(const float* input, float* output, int64_t count, ThreadPool& pool);
void Expm1(const float* input, float* output, int64_t count, ThreadPool& pool);
void Log1p(const float* input, float* output, int64_t count, ThreadPool& pool);
void Sin(const float* input, float* output, int64_t count, ThreadPool& pool);
void Cos(const float* input, float* output, int64_t count, ThreadPool& pool);
void Asin(const float* input, float* output, int64_t count, ThreadPool& pool);
void Acos(const float* input, float* output, int64_t count, ThreadPool& pool);
void Atan(const float* input, float* output, int64_t count, ThreadPool& pool);
void Erf(const float* input, float* output, int64_t count, ThreadPool& pool);
void Tanh(const float* input, float* output, int64_t count, ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_UNARY_H_
