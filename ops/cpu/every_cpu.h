// Runs a test once for each kind of CPU that picks other kernels. Those that
// the machine cannot stand in for are reported as skipped.
//
//   using GemmTest = OnEveryCpu;
//   INSTANTIATE_TEST_SUITE_P(, GemmTest, EveryCpu(), CpuName);
//   TEST_P(GemmTest, MatchesPlainLoop) { ... }

#ifndef TENON_OPS_CPU_EVERY_CPU_H_
#define TENON_OPS_CPU_EVERY_CPU_H_

#include <ostream>
#include <string>

#include "gtest/gtest.h"
#include "ops/cpu/features.h"

namespace tenon::cpu {

struct TestedCpu {
  friend std::ostream& operator<<(std::ostream& out, const TestedCpu& cpu) {
    return out << cpu.name;
  }

  const char* name;
  CpuFeatures features;
};

inline constexpr TestedCpu kTestedCpus[] = {
#if defined(__x86_64__)
    {"sse2", {}},
    {"avx2", CpuFeatures::Of({CpuFeature::kAvx2})},
    {"avx2_vnni", CpuFeatures::Of({CpuFeature::kAvx2, CpuFeature::kAvxVnni})},
    {"avx512", CpuFeatures::Of({CpuFeature::kAvx2, CpuFeature::kAvx512})},
    {"avx512_vnni", CpuFeatures::Of({CpuFeature::kAvx2, CpuFeature::kAvx512,
                                     CpuFeature::kAvx512Vnni})},
#else
    {"neon", CpuFeatures::Of({CpuFeature::kNeon})},
    {"dotprod", CpuFeatures::Of({CpuFeature::kNeon, CpuFeature::kDotProduct})},
    {"i8mm", CpuFeatures::Of({CpuFeature::kNeon, CpuFeature::kDotProduct,
                              CpuFeature::kI8mm})},
#endif
};

class OnEveryCpu : public testing::TestWithParam<TestedCpu> {
 protected:
  void SetUp() override {
    if (!DetectCpuFeatures().Has(GetParam().features))
      GTEST_SKIP() << "this machine lacks " << GetParam();
    SetFeaturesForTesting(GetParam().features);
  }
};

inline auto EveryCpu() { return testing::ValuesIn(kTestedCpus); }

inline std::string CpuName(const testing::TestParamInfo<TestedCpu>& info) {
  return info.param.name;
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_EVERY_CPU_H_
