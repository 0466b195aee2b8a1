#include "ops/cpu/convert/half.h"

#include <algorithm>
#include <cstring>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/convert/half.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/convert/half-inl.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

constexpr uint16_t kFloat16Infinity = 0x7C00;
constexpr uint16_t kFloat16Nan = 0x7E00;

constexpr hn::Rebind<uint16_t, FloatTag> kBits;
constexpr hn::Rebind<hwy::float16_t, FloatTag> kFloat16;
constexpr hn::Rebind<hwy::bfloat16_t, FloatTag> kBFloat16;

void WidenFloat16(const uint16_t* input, float* output, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(FromFloat16(at.Load(input)), output);
  });
}

void NarrowFloat16(const float* input, uint16_t* output, int64_t count) {
  const hn::RebindToSigned<FloatTag> words;
  ForEachVector(count, [=](auto at) HWY_ATTR {
    const FloatVector value = at.Load(input);
    if constexpr (!kMayEmulateFloat16)
      return at.Store(hn::BitCast(kBits, hn::DemoteTo(kFloat16, value)),
                      output);
    const auto fits = hn::Lt(hn::Abs(value), Splat(kFloat16Overflow));
    const auto special = hn::IfThenElse(hn::RebindMask(words, hn::IsNaN(value)),
                                        hn::Set(words, kFloat16Nan),
                                        hn::Set(words, kFloat16Infinity));
    const FloatVector finite =
        hn::CopySign(hn::IfThenElseZero(fits, value), value);
    at.Store(
        hn::Or(hn::BitCast(kBits, hn::DemoteTo(kFloat16, finite)),
               hn::DemoteTo(kBits, hn::IfThenZeroElse(
                                       hn::RebindMask(words, fits), special))),
        output);
  });
}

void WidenBFloat16(const uint16_t* input, float* output, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(FromBFloat16(at.Load(input)), output);
  });
}

void NarrowBFloat16(const float* input, uint16_t* output, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(hn::BitCast(kBits, hn::DemoteTo(kBFloat16, at.Load(input))),
             output);
  });
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void Widen(const Float16* input, float* output, int64_t count) {
  TENON_DISPATCH(WidenFloat16)(reinterpret_cast<const uint16_t*>(input), output,
                               count);
}

void Narrow(const float* input, Float16* output, int64_t count) {
  TENON_DISPATCH(NarrowFloat16)(input, reinterpret_cast<uint16_t*>(output),
                                count);
}

void Widen(const BFloat16* input, float* output, int64_t count) {
  TENON_DISPATCH(WidenBFloat16)(reinterpret_cast<const uint16_t*>(input),
                                output, count);
}

void Narrow(const float* input, BFloat16* output, int64_t count) {
  TENON_DISPATCH(NarrowBFloat16)(input, reinterpret_cast<uint16_t*>(output),
                                 count);
}

namespace {

template <typename T>
bool HoldsExactly(std::span<const float> values) {
  constexpr int64_t kChunk = 2048;
  T narrow[kChunk];
  float wide[kChunk];
  for (int64_t first = 0; first < std::ssize(values); first += kChunk) {
    const int64_t count = std::min(kChunk, std::ssize(values) - first);
    Narrow(&values[first], narrow, count);
    Widen(narrow, wide, count);
    if (std::memcmp(&values[first], wide, count * sizeof(float)) != 0)
      return false;
  }
  return true;
}

}  // namespace

ElementType NarrowestExactType(
    const SmallVector<std::span<const float>>& arrays) {
  if (std::ranges::all_of(arrays, HoldsExactly<BFloat16>))
    return ElementType::kBFloat16;
  return std::ranges::all_of(arrays, HoldsExactly<Float16>)
             ? ElementType::kFloat16
             : ElementType::kFloat32;
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
