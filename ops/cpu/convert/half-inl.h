// Loads 16-bit floats as a vector of float32.

#if defined(TENON_OPS_CPU_CONVERT_HALF_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_CONVERT_HALF_INL_H_
#undef TENON_OPS_CPU_CONVERT_HALF_INL_H_
#else
#define TENON_OPS_CPU_CONVERT_HALF_INL_H_
#endif

#include <cmath>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "runtime/element_type.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Where the processor cannot convert float16, Highway's emulation treats the
// highest exponent as an ordinary one, so infinity and NaN are set here.
inline constexpr bool kMayEmulateFloat16 =
    !HWY_ARCH_ARM_A64 && HWY_TARGET > HWY_AVX2;
inline constexpr float kFloat16Overflow = 65520;

using HalfBitsTag = hn::Rebind<uint16_t, FloatTag>;

HWY_INLINE FloatVector FromFloat16(hn::Vec<HalfBitsTag> bits) {
  const FloatVector value = hn::PromoteTo(
      FloatTag(), hn::BitCast(hn::Rebind<hwy::float16_t, FloatTag>(), bits));
  if constexpr (!kMayEmulateFloat16) return value;
  const auto special = hn::Ge(hn::Abs(value), Splat(kFloat16Overflow));
  return hn::Or(value, hn::IfThenElseZero(special, Splat(INFINITY)));
}

HWY_INLINE FloatVector FromBFloat16(hn::Vec<HalfBitsTag> bits) {
  return hn::PromoteTo(
      FloatTag(), hn::BitCast(hn::Rebind<hwy::bfloat16_t, FloatTag>(), bits));
}

HWY_INLINE FloatVector LoadWidened(const Float16* values) {
  return FromFloat16(
      hn::LoadU(HalfBitsTag(), reinterpret_cast<const uint16_t*>(values)));
}

HWY_INLINE FloatVector LoadWidened(const BFloat16* values) {
  return FromBFloat16(
      hn::LoadU(HalfBitsTag(), reinterpret_cast<const uint16_t*>(values)));
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_CONVERT_HALF_INL_H_
