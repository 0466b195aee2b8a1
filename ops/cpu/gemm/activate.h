// The activation of an epilogue, as a pass over values on the calling thread.

#ifndef TENON_OPS_CPU_GEMM_ACTIVATE_H_
#define TENON_OPS_CPU_GEMM_ACTIVATE_H_

#include <cstdint>

#include "ops/shared/epilogue.h"

namespace tenon::cpu {

void Activate(const Activation& activation, float* values, int64_t rows,
              int64_t columns, int64_t stride);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_ACTIVATE_H_
