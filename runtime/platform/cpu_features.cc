#include "runtime/platform/cpu_features.h"

#include <unistd.h>

#include <algorithm>

namespace tenon {

CpuFeatures DetectCpuFeatures() {
  CpuFeatures features;
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v3")) features.Add(CpuFeature::kAvx2);
  if (__builtin_cpu_supports("x86-64-v4")) features.Add(CpuFeature::kAvx512);
  if (__builtin_cpu_supports("avx512vnni"))
    features.Add(CpuFeature::kAvx512Vnni);
#elif defined(__aarch64__)
  features.Add(CpuFeature::kNeon);
#endif
  return features;
}

size_t L2CacheBytes() { return std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L); }

}  // namespace tenon
