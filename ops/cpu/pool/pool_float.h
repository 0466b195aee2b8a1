// The float32 pooling kernels. Their vectors run along the channels.

#ifndef TENON_OPS_CPU_POOL_POOL_FLOAT_H_
#define TENON_OPS_CPU_POOL_POOL_FLOAT_H_

#include <cstdint>

#include "ops/cpu/conv/window.h"

namespace tenon::cpu {

void MaxOfWindowSpan(const WindowSpan& span, int64_t channels,
                     const float* input, float* output);

void AverageOfWindowSpan(const WindowSpan& span, int64_t channels,
                         const float* input, float divisor, float* output);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_POOL_POOL_FLOAT_H_
