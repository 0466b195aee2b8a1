// The float32 sine and cosine on whole vectors, within 2 ulp for every angle,
// and the inverse functions, within 4. The rules of vector_math-inl.h hold.

#if defined(TENON_OPS_CPU_ELEMENTWISE_VECTOR_TRIGONOMETRY_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_ELEMENTWISE_VECTOR_TRIGONOMETRY_INL_H_
#undef TENON_OPS_CPU_ELEMENTWISE_VECTOR_TRIGONOMETRY_INL_H_
#else
#define TENON_OPS_CPU_ELEMENTWISE_VECTOR_TRIGONOMETRY_INL_H_
#endif

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

namespace vector_math_internal {

// x - quarters * pi / 2. Near a multiple of pi / 2 nearly all of x cancels, so
// this takes float64, and pi / 2 in two parts. The product with the first is
// exact up to 2^20 quarters.
template <class D, class V>
HWY_INLINE V SubtractQuarterTurns(D d, V x, V quarters) {
  const hn::Repartition<double, D> wide;
  const auto subtract = [&](auto angle, auto count) HWY_ATTR {
    angle = hn::NegMulAdd(count, hn::Set(wide, 0x1.921fb544p0), angle);
    angle = hn::NegMulAdd(count, hn::Set(wide, 0x1.0b4611a626331p-34), angle);
    return hn::DemoteTo(hn::Half<D>(), angle);
  };
  return hn::Combine(
      d,
      subtract(hn::PromoteUpperTo(wide, x), hn::PromoteUpperTo(wide, quarters)),
      subtract(hn::PromoteLowerTo(wide, x),
               hn::PromoteLowerTo(wide, quarters)));
}

// sin(x + kQuarters * pi / 2).
template <int kQuarters, class D, class V>
HWY_INLINE V ShiftedSine(D d, V x) {
  const hn::RebindToUnsigned<D> integers;
  // Adding this leaves the nearest integer in the low bits of the sum.
  const V rounder = hn::Set(d, 0x1.8p23f);
  const V rounded = hn::MulAdd(x, hn::Set(d, 0.636619772f), rounder);
  const V r = SubtractQuarterTurns(d, x, hn::Sub(rounded, rounder));

  // Taylor's series, for r within about pi / 4 of 0.
  const V square = hn::Mul(r, r);
  const V sine = hn::MulAdd(
      hn::Mul(r, square),
      Polynomial(d, square, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880),
      r);
  const V cosine =
      hn::MulAdd(square,
                 Polynomial(d, square, -1.0f / 2, 1.0f / 24, -1.0f / 720,
                            1.0f / 40320, -1.0f / 3628800),
                 hn::Set(d, 1.0f));

  const auto quadrant =
      hn::Add(hn::BitCast(integers, rounded), hn::Set(integers, kQuarters));
  const auto is_odd =
      hn::RebindMask(d, hn::TestBit(quadrant, hn::Set(integers, 1)));
  const V sign = hn::BitCast(d, hn::ShiftLeft<31>(hn::ShiftRight<1>(quadrant)));
  return hn::Xor(hn::IfThenElse(is_odd, cosine, hn::CopySign(sine, r)), sign);
}

// `result`, with `exact(x)` in the lanes where x is too large for ShiftedSine.
template <class D, class V>
HWY_INLINE V WithHugeAngles(D d, V x, V result, float (*exact)(float)) {
  constexpr float kLargestAngle = 0x1p19f;
  if (HWY_LIKELY(
          hn::AllFalse(d, hn::Gt(hn::Abs(x), hn::Set(d, kLargestAngle)))))
    return result;
  float angles[hn::MaxLanes(D())];
  float results[hn::MaxLanes(D())];
  hn::StoreU(x, d, angles);
  hn::StoreU(result, d, results);
  for (size_t i = 0; i < hn::Lanes(d); ++i) {
    if (std::abs(angles[i]) > kLargestAngle) results[i] = exact(angles[i]);
  }
  return hn::LoadU(d, results);
}

// The angle of the point (x, y), neither of which is negative.
template <class D, class V>
HWY_INLINE V AngleOf(D d, V x, V y) {
  // A turn back by 0, pi / 4 or pi / 2 leaves the point within pi / 8 of 0.
  const V slope = hn::Set(d, std::numbers::sqrt2_v<float> - 1);
  const auto is_flat = hn::Le(y, hn::Mul(x, slope));
  const auto is_steep = hn::Le(x, hn::Mul(y, slope));
  const auto choose = [&](V flat, V between, V steep) HWY_ATTR {
    return hn::IfThenElse(is_flat, flat,
                          hn::IfThenElse(is_steep, steep, between));
  };
  const V eighth = hn::Set(d, std::numbers::pi_v<float> / 4);
  const V turned = choose(hn::Zero(d), eighth, hn::Add(eighth, eighth));
  const V t = hn::Div(choose(y, hn::Sub(y, x), hn::Neg(x)),
                      choose(x, hn::Add(y, x), y));
  const V square = hn::Mul(t, t);
  const V series =
      Polynomial(d, square, -1.0f / 3, 1.0f / 5, -1.0f / 7, 1.0f / 9,
                 -1.0f / 11, 1.0f / 13, -1.0f / 15, 1.0f / 17);
  return hn::Add(turned, hn::MulAdd(hn::Mul(t, square), series, t));
}

// sqrt(1 - x^2).
template <class D, class V>
HWY_INLINE V OtherLeg(D d, V x) {
  const V one = hn::Set(d, 1.0f);
  return hn::Sqrt(hn::Mul(hn::Sub(one, x), hn::Add(one, x)));
}

}  // namespace vector_math_internal

template <class D, class V>
HWY_INLINE V Sin(D d, V x) {
  namespace internal = vector_math_internal;
  return internal::WithHugeAngles(d, x, internal::ShiftedSine<0>(d, x), sinf);
}

template <class D, class V>
HWY_INLINE V Cos(D d, V x) {
  namespace internal = vector_math_internal;
  return internal::WithHugeAngles(d, x, internal::ShiftedSine<1>(d, x), cosf);
}

template <class D, class V>
HWY_INLINE V Atan(D d, V x) {
  return hn::CopySign(
      vector_math_internal::AngleOf(d, hn::Set(d, 1.0f), hn::Abs(x)), x);
}

template <class D, class V>
HWY_INLINE V Asin(D d, V x) {
  namespace internal = vector_math_internal;
  return hn::CopySign(
      internal::AngleOf(d, internal::OtherLeg(d, x), hn::Abs(x)), x);
}

template <class D, class V>
HWY_INLINE V Acos(D d, V x) {
  namespace internal = vector_math_internal;
  const V angle = internal::AngleOf(d, hn::Abs(x), internal::OtherLeg(d, x));
  return hn::IfThenElse(hn::Lt(x, hn::Zero(d)),
                        hn::Sub(hn::Set(d, std::numbers::pi_v<float>), angle),
                        angle);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_ELEMENTWISE_VECTOR_TRIGONOMETRY_INL_H_
