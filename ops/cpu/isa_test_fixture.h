// Runs a test once on each instruction set that the machine has:
//
//   using GemmTest = OnEveryIsa;
//   INSTANTIATE_TEST_SUITE_P(, GemmTest, EveryIsa(), IsaName);
//   TEST_P(GemmTest, MatchesPlainLoop) { ... }

#ifndef TENON_OPS_CPU_ISA_TEST_FIXTURE_H_
#define TENON_OPS_CPU_ISA_TEST_FIXTURE_H_

#include <string>

#include "gtest/gtest.h"
#include "ops/cpu/isa.h"

namespace tenon::cpu {

class OnEveryIsa : public testing::TestWithParam<Isa> {
 protected:
  void SetUp() override { SetIsaForTesting(GetParam()); }
};

inline auto EveryIsa() {
  return testing::ValuesIn(SupportedIsas().begin(), SupportedIsas().end());
}

inline std::string IsaName(const testing::TestParamInfo<Isa>& info) {
  return std::string(Name(info.param));
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ISA_TEST_FIXTURE_H_
