// Narrows four vectors of 32-bit lanes to one of bytes.

#if defined(TENON_OPS_CPU_QUANTIZED_BYTE_VECTORS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_QUANTIZED_BYTE_VECTORS_INL_H_
#undef TENON_OPS_CPU_QUANTIZED_BYTE_VECTORS_INL_H_
#else
#define TENON_OPS_CPU_QUANTIZED_BYTE_VECTORS_INL_H_
#endif

#include <array>
#include <cstdint>
#include <cstring>

#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

using SumTag = hn::RebindToSigned<FloatTag>;
using SumVector = hn::Vec<SumTag>;
using PairTag = hn::Repartition<int16_t, SumTag>;
using PairVector = hn::Vec<PairTag>;
using ByteTag = hn::Repartition<uint8_t, SumTag>;
using ByteVector = hn::Vec<ByteTag>;

inline constexpr int64_t kSumLanes = hn::MaxLanes(SumTag());
inline constexpr int64_t kByteLanes = hn::MaxLanes(ByteTag());

// Four bytes, in every lane.
HWY_INLINE SumVector BroadcastWord(const void* address) {
  int32_t word;
  std::memcpy(&word, address, sizeof word);
  return hn::Set(SumTag(), word);
}

// To nearest even. `x` must fit in 32 bits.
HWY_INLINE SumVector RoundInRange(FloatVector x) {
#if HWY_ARCH_X86
  return hn::NearestIntInRange(SumTag(), x);
#else
  return hn::NearestInt(x);
#endif
}

// Adds the zero point and saturates to [0, 255]. The bytes are in *block
// order*: each block of 16 has four from each vector's own block.
HWY_INLINE ByteVector NarrowInBlocks(const SumVector (&values)[4],
                                     PairVector zero_point) {
  const auto half = [&](int first) HWY_ATTR {
    return hn::SaturatedAdd(
        hn::ReorderDemote2To(PairTag(), values[first], values[first + 1]),
        zero_point);
  };
  return hn::ReorderDemote2To(ByteTag(), half(0), half(2));
}

// From block order to that of the four vectors one after the other.
HWY_INLINE ByteVector InVectorOrder(ByteVector bytes) {
  constexpr int kBlocks = kSumLanes / 4;
  if constexpr (kBlocks == 1) return bytes;
  static constexpr auto kSources = [] {
    std::array<int32_t, kSumLanes> sources = {};
    for (int i = 0; i < kSumLanes; ++i)
      sources[i] = i % kBlocks * 4 + i / kBlocks;
    return sources;
  }();
  return hn::BitCast(
      ByteTag(),
      hn::TableLookupLanes(hn::BitCast(SumTag(), bytes),
                           hn::SetTableIndices(SumTag(), kSources.data())));
}

// Stores the first `count` bytes. Without AVX-512 that is slow unless they are
// kUsual.
template <int64_t kUsual = kByteLanes>
HWY_INLINE void StoreBytes(ByteVector bytes, uint8_t* target, int64_t count) {
  if constexpr (kUsual != kByteLanes / 4 * 3) {
    constexpr hn::CappedTag<uint8_t, kUsual> kTag;
    if (HWY_LIKELY(count == kUsual))
      return hn::StoreU(hn::ResizeBitCast(kTag, bytes), kTag, target);
  }
  hn::StoreN(bytes, ByteTag(), target, count);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_QUANTIZED_BYTE_VECTORS_INL_H_
