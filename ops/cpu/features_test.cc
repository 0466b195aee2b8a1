#include "ops/cpu/features.h"

#include <set>
#include <span>
#include <string_view>

#include "gtest/gtest.h"
#include "ops/cpu/every_cpu.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/quantized/block_sums.h"
#include "ops/cpu/quantized/code_gemm.h"

namespace tenon::cpu {
namespace {

// It runs no kernel, so the machine need not have the features.
template <typename Config>
void ExpectAllChosen(std::span<const Config> configs,
                     const Config& (*choose)()) {
  std::set<const Config*> chosen;
  for (const TestedCpu& cpu : kTestedCpus) {
    SetFeaturesForTesting(cpu.features);
    chosen.insert(&choose());
  }
  for (const Config& config : configs)
    EXPECT_TRUE(chosen.contains(&config)) << config.name;
}

TEST(FeaturesTest, SomeTestedCpuChoosesEachConfiguration) {
  ExpectAllChosen(GemmConfigs(), ChooseGemmConfig);
  ExpectAllChosen(IntegerGemmConfigs(), ChooseIntegerGemmConfig);
  ExpectAllChosen(CodeGemmConfigs(), ChooseCodeGemmConfig);
}

#if defined(__x86_64__)
TEST(FeaturesTest, AreThoseThatTheCompilerDetects) {
  using enum CpuFeature;
  const CpuFeatures features = DetectCpuFeatures();
  EXPECT_EQ(features.Has(kAvx2), __builtin_cpu_supports("x86-64-v3"));
  EXPECT_EQ(features.Has(kAvxVnni),
            features.Has(kAvx2) && __builtin_cpu_supports("avxvnni"));
  EXPECT_EQ(features.Has(kAvx512), __builtin_cpu_supports("x86-64-v4"));
  EXPECT_EQ(features.Has(kAvx512Vnni),
            features.Has(kAvx512) && __builtin_cpu_supports("avx512vnni"));
}
#endif

TEST(FeaturesTest, AConfigurationNeedsAllItsFeatures) {
  using enum CpuFeature;
  struct Config {
    std::string_view name;
    CpuFeatures needs;
  };
  constexpr Config kConfigs[] = {
      {"both", CpuFeatures::Of({kAvx512, kAvx512Vnni})},
      {"one", CpuFeatures::Of({kAvx2})},
      {"none"}};
  const auto choice = [&](CpuFeatures features) {
    SetFeaturesForTesting(features);
    return Choose(kConfigs).name;
  };
  EXPECT_EQ(choice(CpuFeatures::Of({kAvx2, kAvx512, kAvx512Vnni})), "both");
  EXPECT_EQ(choice(CpuFeatures::Of({kAvx2, kAvx512Vnni})), "one");
  EXPECT_EQ(choice(CpuFeatures::Of({kNeon})), "none");
}

}  // namespace
}  // namespace tenon::cpu
