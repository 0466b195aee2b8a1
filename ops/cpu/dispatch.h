// Compiles a source file once for each instruction set, and picks one at run
// time. Highway's own dispatcher would need libhwy.so in everything that ships.
//
//   #include "ops/cpu/dispatch.h"
//
//   #undef HWY_TARGET_INCLUDE
//   #define HWY_TARGET_INCLUDE "ops/cpu/example.cc"
//   #include "hwy/foreach_target.h"
//   #include "hwy/highway.h"
//
//   HWY_BEFORE_NAMESPACE();
//   namespace tenon::cpu::HWY_NAMESPACE { void Example(...) { ... } }
//   HWY_AFTER_NAMESPACE();
//
//   #if HWY_ONCE
//   namespace tenon::cpu {
//   void Example(...) { TENON_DISPATCH(Example)(...); }
//   }  // namespace tenon::cpu
//   #endif

#ifndef TENON_OPS_CPU_DISPATCH_H_
#define TENON_OPS_CPU_DISPATCH_H_

#include "ops/cpu/features.h"

// x86-64-v3 and v4 do not promise these, and no primitive uses them.
#define HWY_DISABLE_PCLMUL_AES

#if defined(__x86_64__) && !defined(HWY_COMPILE_ONLY_STATIC)

#define HWY_DISABLED_TARGETS (~(HWY_SSE2 | HWY_AVX2 | HWY_AVX3))
#define HWY_BASELINE_TARGETS HWY_SSE2

// A pointer to the best version of a function that the active features allow.
#define TENON_DISPATCH(...)                                         \
  (::tenon::cpu::ActiveFeatures().Has(::tenon::CpuFeature::kAvx512) \
       ? &N_AVX3::__VA_ARGS__                                       \
   : ::tenon::cpu::ActiveFeatures().Has(::tenon::CpuFeature::kAvx2) \
       ? &N_AVX2::__VA_ARGS__                                       \
       : &N_SSE2::__VA_ARGS__)

// Each target's version of a constant, from the best to the plainest.
#define TENON_EACH_TARGET(name) N_AVX3::name, N_AVX2::name, N_SSE2::name

#else

#ifndef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ONLY_STATIC
#endif
// Kernels know the length of a vector when they are compiled, whatever -march.
#define HWY_DISABLED_TARGETS HWY_ALL_SVE
#define TENON_DISPATCH(...) (&HWY_STATIC_NAMESPACE::__VA_ARGS__)
#define TENON_EACH_TARGET(name) HWY_STATIC_NAMESPACE::name

#endif

// Highway's HWY_REGISTERS would count WebAssembly too, which may run on 16.
#define TENON_HAS_32_REGISTERS (HWY_ARCH_ARM_A64 || HWY_TARGET <= HWY_AVX3)

// What a configuration says of the target that is being compiled.
#define TENON_TARGET_NAME              \
  (HWY_ARCH_ARM             ? "neon"   \
   : HWY_TARGET <= HWY_AVX3 ? "avx512" \
   : HWY_TARGET == HWY_AVX2 ? "avx2"   \
                            : "sse2")
#define TENON_TARGET_NEEDS                                           \
  (HWY_ARCH_ARM             ? CpuFeatures::Of({CpuFeature::kNeon})   \
   : HWY_TARGET <= HWY_AVX3 ? CpuFeatures::Of({CpuFeature::kAvx512}) \
   : HWY_TARGET == HWY_AVX2 ? CpuFeatures::Of({CpuFeature::kAvx2})   \
                            : CpuFeatures())

#endif  // TENON_OPS_CPU_DISPATCH_H_
