// Packs float32 weights, and finds out meanwhile whether all of them are
// finite. Only then may a GEMM skip the zeros of its input.

#ifndef TENON_OPS_CPU_GEMM_WEIGHT_PANELS_H_
#define TENON_OPS_CPU_GEMM_WEIGHT_PANELS_H_

#include "ops/cpu/gemm/pack.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

bool AllFinite(const float* values, int64_t count);

// As PackPanels. Returns whether every weight is finite.
bool PackWeightPanels(const PackSource<float>& source, float* packed,
                      ThreadPool& pool,
                      PanelFormat format = PanelFormatOf<float>());

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_WEIGHT_PANELS_H_
