// Float32 functions of one array. The output may be the input, and NaN gives
// NaN. vector_math-inl.h states their accuracy. Other types go through map.h.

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

void Relu(const float* input, float* output, int64_t count, ThreadPool& pool);
void Sqrt(const float* input, float* output, int64_t count, ThreadPool& pool);
void Exp(const float* input, float* output, int64_t count, ThreadPool& pool);
void Erf(const float* input, float* output, int64_t count, ThreadPool& pool);
void Tanh(const float* input, float* output, int64_t count, ThreadPool& pool);
void Sigmoid(const float* input, float* output, int64_t count,
             ThreadPool& pool);
void Gelu(const float* input, float* output, int64_t count, ThreadPool& pool);
void GeluTanh(const float* input, float* output, int64_t count,
              ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_UNARY_H_
