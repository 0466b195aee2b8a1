// What the CPU can do, and how large its cache is.

#ifndef TENON_RUNTIME_PLATFORM_CPU_FEATURES_H_
#define TENON_RUNTIME_PLATFORM_CPU_FEATURES_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace tenon {

enum class CpuFeature : uint8_t {
  kAvx2,     // With the rest of x86-64-v3, such as FMA and F16C.
  kAvxVnni,  // VNNI on vectors of 256 bits, without AVX-512.
  kAvx512,   // With the rest of x86-64-v4.
  kAvx512Vnni,
  kNeon,
  kDotProduct,  // SDOT, from Armv8.2.
  kI8mm,        // SMMLA and USMMLA, from Armv8.6.
};

struct CpuFeatures {
  static constexpr CpuFeatures Of(std::initializer_list<CpuFeature> features) {
    CpuFeatures set;
    for (const CpuFeature feature : features) set.Add(feature);
    return set;
  }

  constexpr void Add(CpuFeature feature) {
    bits |= 1U << static_cast<int>(feature);
  }
  constexpr bool Has(CpuFeatures all) const {
    return (bits & all.bits) == all.bits;
  }
  constexpr bool Has(CpuFeature feature) const { return Has(Of({feature})); }

  uint32_t bits = 0;
};

CpuFeatures DetectCpuFeatures();

// Of one core. 0 if the system does not say.
size_t L2CacheBytes();

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_CPU_FEATURES_H_
