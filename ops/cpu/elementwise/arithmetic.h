// Float32 arithmetic with broadcasting. The output may be an input of the same
// shape. Other types go through map.h.

#ifndef TENON_OPS_CPU_ELEMENTWISE_ARITHMETIC_H_
#define TENON_OPS_CPU_ELEMENTWISE_ARITHMETIC_H_

#include "ops/cpu/elementwise/broadcast.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

void Add(const Broadcast& plan, const float* a, const float* b, float* output,
         ThreadPool& pool);
void Subtract(const Broadcast& plan, const float* a, const float* b,
              float* output, ThreadPool& pool);
void Multiply(const Broadcast& plan, const float* a, const float* b,
              float* output, ThreadPool& pool);
void Divide(const Broadcast& plan, const float* a, const float* b,
            float* output, ThreadPool& pool);

// A NaN in either input gives NaN.
void Maximum(const Broadcast& plan, const float* a, const float* b,
             float* output, ThreadPool& pool);
void Minimum(const Broadcast& plan, const float* a, const float* b,
             float* output, ThreadPool& pool);

// condition ? a : b.
void Select(const Broadcast& plan, const bool* condition, const float* a,
            const float* b, float* output, ThreadPool& pool);

// x < 0 ? x * slope : x.
void PRelu(const Broadcast& plan, const float* x, const float* slope,
           float* output, ThreadPool& pool);

// x * scale + shift. With one scale and shift a channel, this is batch
// normalisation in either layout.
void MultiplyAdd(const Broadcast& plan, const float* x, const float* scale,
                 const float* shift, float* output, ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_ARITHMETIC_H_
