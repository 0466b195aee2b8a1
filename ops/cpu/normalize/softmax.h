// Softmax and its logarithm along the middle axis of [outer, extent, inner].
//
// The output may be the input. An element of -infinity gets probability 0, but
// a line that holds nothing else gives NaN, as does one with +infinity or NaN.

#ifndef TENON_OPS_CPU_NORMALIZE_SOFTMAX_H_
#define TENON_OPS_CPU_NORMALIZE_SOFTMAX_H_

#include "runtime/base/shape.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

void Softmax(AxisSplit shape, const float* input, float* output,
             ThreadPool& pool);
void Softmax(AxisSplit shape, const double* input, double* output,
             ThreadPool& pool);
void LogSoftmax(AxisSplit shape, const float* input, float* output,
                ThreadPool& pool);
void LogSoftmax(AxisSplit shape, const double* input, double* output,
                ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_NORMALIZE_SOFTMAX_H_
