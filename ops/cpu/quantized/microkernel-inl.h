// What the microkernels of the 8-bit GEMM and of Winograd's method share.

#if defined(TENON_OPS_CPU_QUANTIZED_MICROKERNEL_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_QUANTIZED_MICROKERNEL_INL_H_
#undef TENON_OPS_CPU_QUANTIZED_MICROKERNEL_INL_H_
#else
#define TENON_OPS_CPU_QUANTIZED_MICROKERNEL_INL_H_
#endif

#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/dispatch.h"
#include "ops/cpu/quantized/byte_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// A strip's sums, a step's weights, a factor and a product fill the registers.
inline constexpr int kPanelVectors = TENON_HAS_32_REGISTERS ? 4 : 2;
inline constexpr int64_t kPanelWidth = kPanelVectors * kSumLanes;

// Keeps the compiler from regrouping additions, which makes the sums spill.
template <class V>
HWY_INLINE void Pin(V& sum) {
#if HWY_ARCH_X86
  asm("" : "+v"(sum.raw));
#endif
}

HWY_INLINE void Prefetch(uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

// Of unsigned bytes.
template <class V>
HWY_INLINE PairVector EvenOrOddBytes(V bytes, bool odd) {
  constexpr hn::RebindToUnsigned<PairTag> kTag;
  const auto pairs = hn::BitCast(kTag, bytes);
  return hn::BitCast(PairTag(), odd ? hn::ShiftRight<8>(pairs)
                                    : hn::And(pairs, hn::Set(kTag, 255)));
}

HWY_INLINE SumVector PairProducts(const void* word, PairVector weights) {
  return hn::WidenMulPairwiseAdd(
      SumTag(), hn::BitCast(PairTag(), BroadcastWord(word)), weights);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_QUANTIZED_MICROKERNEL_INL_H_
