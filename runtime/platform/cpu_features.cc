#include "runtime/platform/cpu_features.h"

#include <unistd.h>

#include <algorithm>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

namespace tenon {

#if defined(__x86_64__)

// __builtin_cpu_supports would add 6 KB to a minimal program.
CpuFeatures DetectCpuFeatures() {
  const auto has = [](uint32_t bits, uint32_t all) {
    return (bits & all) == all;
  };
  CpuFeatures features;
  uint32_t a, b, c, d;
  __cpuid(1, a, b, c, d);
  if (!has(c, bit_SSE4_2 | bit_POPCNT | bit_AVX | bit_F16C | bit_FMA |
                  bit_MOVBE | bit_OSXSAVE))
    return features;
  __cpuid(0x80000001, a, b, c, d);
  if (!has(c, bit_LZCNT)) return features;
  // The registers that the system saves, as in XCR0.
  constexpr uint32_t kYmm = 0x6, kZmm = 0xE6;
  uint32_t saved;
  asm volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  // Every CPU with XSAVE has the leaf 7.
  __cpuid_count(7, 0, a, b, c, d);
  if (!has(saved, kYmm) || !has(b, bit_AVX2 | bit_BMI | bit_BMI2))
    return features;
  features.Add(CpuFeature::kAvx2);
  // EAX holds the last of this leaf's subleaves.
  if (a >= 1) {
    uint32_t more[4];
    __cpuid_count(7, 1, more[0], more[1], more[2], more[3]);
    if (has(more[0], bit_AVXVNNI)) features.Add(CpuFeature::kAvxVnni);
  }
  if (!has(saved, kZmm) || !has(b, bit_AVX512F | bit_AVX512BW | bit_AVX512CD |
                                       bit_AVX512DQ | bit_AVX512VL))
    return features;
  features.Add(CpuFeature::kAvx512);
  if (has(c, bit_AVX512VNNI)) features.Add(CpuFeature::kAvx512Vnni);
  return features;
}

#elif defined(__aarch64__)

CpuFeatures DetectCpuFeatures() {
  // HWCAP2_I8MM, which is newer than the headers of glibc 2.28.
  constexpr uint64_t kHasI8mm = 1 << 13;
  CpuFeatures features = CpuFeatures::Of({CpuFeature::kNeon});
  if ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0)
    features.Add(CpuFeature::kDotProduct);
  if ((getauxval(AT_HWCAP2) & kHasI8mm) != 0) features.Add(CpuFeature::kI8mm);
  return features;
}

#endif

size_t L2CacheBytes() { return std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L); }

}  // namespace tenon
