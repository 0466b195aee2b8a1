// Compiles a plain loop a second time for AVX2, and picks one at run time. It
// is for loops that the compiler vectorises well, and that are not worth a
// primitive in Highway. What the loop calls must be small or always_inline.

#ifndef TENON_OPS_CPU_WIDE_LOOP_H_
#define TENON_OPS_CPU_WIDE_LOOP_H_

#include "ops/cpu/features.h"

namespace tenon::cpu {

template <typename Loop>
void RunWide(const Loop& loop) {
#if defined(__x86_64__) && !defined(__AVX2__)
  if (ActiveFeatures().Has(CpuFeature::kAvx2)) {
    return [&]() __attribute__((target("avx2,fma"), flatten)) { loop(); }();
  }
#endif
  loop();
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_WIDE_LOOP_H_
