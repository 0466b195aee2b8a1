// The float32 logarithm on whole vectors, and the functions that would cancel
// if they were written with Log and Exp. The rules of vector_math-inl.h hold.

#if defined(TENON_OPS_CPU_ELEMENTWISE_VECTOR_LOGARITHM_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_ELEMENTWISE_VECTOR_LOGARITHM_INL_H_
#undef TENON_OPS_CPU_ELEMENTWISE_VECTOR_LOGARITHM_INL_H_
#else
#define TENON_OPS_CPU_ELEMENTWISE_VECTOR_LOGARITHM_INL_H_
#endif

#include <cstdint>
#include <limits>

#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

namespace vector_math_internal {

// log(1 + x) for x in [-0.5, 1], as the series of 2 atanh(s), s = x / (2 + x).
// Its first term is written x - s x, so that the rounding of s hardly shows.
template <class D, class V>
HWY_INLINE V LogOfOnePlus(D d, V x) {
  const V s = hn::Div(x, hn::Add(x, hn::Set(d, 2.0f)));
  const V square = hn::Mul(s, s);
  const V rest = Polynomial(d, square, 2.0f / 3, 2.0f / 5, 2.0f / 7, 2.0f / 9,
                            2.0f / 11, 2.0f / 13);
  return hn::NegMulAdd(s, hn::NegMulAdd(square, rest, x), x);
}

}  // namespace vector_math_internal

// Within 2 ulp, subnormals included.
template <class D, class V>
HWY_INLINE V Log(D d, V x) {
  using Limits = std::numeric_limits<float>;
  constexpr int32_t kBitsOfRootOfHalf = 0x3f3504f3;
  const hn::RebindToSigned<D> integers;
  const auto subnormal = hn::Lt(x, hn::Set(d, Limits::min()));
  const V normal =
      hn::IfThenElse(subnormal, hn::Mul(x, hn::Set(d, 0x1p23f)), x);

  // normal = significand * 2^exponent, with the significand within a factor
  // sqrt(2) of 1.
  const auto bits = hn::BitCast(integers, hn::Abs(normal));
  const auto exponent =
      hn::ShiftRight<23>(hn::Sub(bits, hn::Set(integers, kBitsOfRootOfHalf)));
  const V significand =
      hn::BitCast(d, hn::Sub(bits, hn::ShiftLeft<23>(exponent)));
  const V n = hn::Sub(hn::ConvertTo(d, exponent),
                      hn::IfThenElseZero(subnormal, hn::Set(d, 23.0f)));

  V log = vector_math_internal::LogOfOnePlus(
      d, hn::Sub(significand, hn::Set(d, 1.0f)));
  // ln 2 in two parts, the first so short that its product with n is exact.
  log = hn::MulAdd(n, hn::Set(d, -2.12194440e-4f), log);
  log = hn::MulAdd(n, hn::Set(d, 0.693359375f), log);

  log = hn::IfThenElse(hn::IsFinite(x), log, x);
  log = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, -Limits::infinity()),
                       log);
  return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Set(d, Limits::quiet_NaN()),
                        log);
}

// e^x - 1, within 3 ulp.
template <class D, class V>
HWY_INLINE V Expm1(D d, V x) {
  // Taylor's series of (e^x - 1 - x) / x^2.
  const V excess = vector_math_internal::Polynomial(
      d, x, 1.0f / 2, 1.0f / 6, 1.0f / 24, 1.0f / 120, 1.0f / 720, 1.0f / 5040,
      1.0f / 40320, 1.0f / 362880);
  return hn::IfThenElse(hn::Lt(hn::Abs(x), hn::Set(d, 0.7f)),
                        hn::MulAdd(hn::Mul(x, x), excess, x),
                        hn::Sub(Exp(d, x), hn::Set(d, 1.0f)));
}

// log(1 + e^x). Within 4 ulp down to -87, and 0 below.
template <class D, class V>
HWY_INLINE V Softplus(D d, V x) {
  const V decay = ExpOfNonPositive(d, hn::Neg(hn::Abs(x)));
  return hn::Add(hn::IfThenZeroElse(hn::Lt(x, hn::Zero(d)), x),
                 vector_math_internal::LogOfOnePlus(d, decay));
}

// x * tanh(Softplus(x)), in which the logarithm cancels: the factor is n / (n +
// 2) for n = e^x (e^x + 2). Within 6 ulp down to -87.
template <class D, class V>
HWY_INLINE V Mish(D d, V x) {
  const V two = hn::Set(d, 2.0f);
  // Above this the factor rounds to 1, and n might overflow.
  const V limit = hn::Set(d, 20.0f);
  const V growth = Exp(d, hn::IfThenElse(hn::Gt(x, limit), limit, x));
  const V n = hn::Mul(growth, hn::Add(growth, two));
  return hn::Mul(x, hn::Div(n, hn::Add(n, two)));
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_ELEMENTWISE_VECTOR_LOGARITHM_INL_H_
