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

#include "ops/cpu/isa.h"

// x86-64-v3 and v4 do not promise these, and no primitive uses them.
#define HWY_DISABLE_PCLMUL_AES

#if defined(__x86_64__) && !defined(HWY_COMPILE_ONLY_STATIC)

#define HWY_DISABLED_TARGETS (~(HWY_SSE2 | HWY_AVX2 | HWY_AVX3))
#define HWY_BASELINE_TARGETS HWY_SSE2

// A pointer to the active instruction set's version of a function.
#define TENON_DISPATCH(...)                                \
  (::tenon::cpu::ActiveIsa() == ::tenon::cpu::Isa::kAvx512 \
       ? &N_AVX3::__VA_ARGS__                              \
   : ::tenon::cpu::ActiveIsa() == ::tenon::cpu::Isa::kAvx2 \
       ? &N_AVX2::__VA_ARGS__                              \
       : &N_SSE2::__VA_ARGS__)

#else

#ifndef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ONLY_STATIC
#endif
#define TENON_DISPATCH(...) (&HWY_STATIC_NAMESPACE::__VA_ARGS__)

#endif

#endif  // TENON_OPS_CPU_DISPATCH_H_
