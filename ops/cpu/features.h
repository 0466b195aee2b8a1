// Which of the CPU's features the kernels use, and how a family of kernels
// picks a configuration by them.

#ifndef TENON_OPS_CPU_FEATURES_H_
#define TENON_OPS_CPU_FEATURES_H_

#include <cstddef>
#include <string_view>

#include "runtime/base/status.h"
#include "runtime/platform/cpu_features.h"  // IWYU pragma: export

namespace tenon::cpu {

// Those of the machine that the variable TENON_ISA allows. They do not change
// while a process runs.
CpuFeatures ActiveFeatures();

// An error if TENON_ISA is set to something that is not an instruction set.
Status CheckIsaVariable();

// Weights that were packed before a change must not be used after it.
void SetFeaturesForTesting(CpuFeatures features);

// Of a table from the best to the plainest, the first configuration whose
// `needs` are active. The last runs wherever the program does.
template <typename Config, size_t kCount>
const Config& Choose(const Config (&configs)[kCount]) {
  for (size_t i = 0; i + 1 < kCount; ++i) {
    if (ActiveFeatures().Has(configs[i].needs)) return configs[i];
  }
  return configs[kCount - 1];
}

// The L2 cache that a GEMM plans its blocks for: the machine's, up to the 512
// KiB that they were tuned on. No result depends on it.
size_t CacheBytes();

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_FEATURES_H_
