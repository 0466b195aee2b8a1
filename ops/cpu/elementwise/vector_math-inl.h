// Float32 functions on whole vectors, for the inner loops of other primitives.
//
// Each lane's result depends on that lane alone, and NaN gives NaN. The
// polynomials are minimax fits on the ranges that their comments give.

#if defined(TENON_OPS_CPU_ELEMENTWISE_VECTOR_MATH_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_ELEMENTWISE_VECTOR_MATH_INL_H_
#undef TENON_OPS_CPU_ELEMENTWISE_VECTOR_MATH_INL_H_
#else
#define TENON_OPS_CPU_ELEMENTWISE_VECTOR_MATH_INL_H_
#endif

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

namespace vector_math_internal {

// Adding this rounds a float below 2^22 to an integer n, and leaves the biased
// exponent of 2^n in the low bits of the sum.
inline constexpr float kRounder = 0x1.8p23f + 127;
inline constexpr float kLog2OfE = 1.44269504f;

// Coefficients come in ascending order. Horner's rule runs over pairs of them,
// in x^2: these functions are bound by latency, and that halves the chain.
template <class D, class V, class... Rest>
HWY_INLINE V Polynomial(D d, V x, float constant, float linear, Rest... rest) {
  const V pair = hn::MulAdd(x, hn::Set(d, linear), hn::Set(d, constant));
  if constexpr (sizeof...(rest) == 0) {
    return pair;
  } else if constexpr (sizeof...(rest) == 1) {
    return hn::MulAdd(hn::Set(d, rest...), hn::Mul(x, x), pair);
  } else {
    return hn::MulAdd(Polynomial(d, x, rest...), hn::Mul(x, x), pair);
  }
}

// 2^n from n + kRounder, for n in [-126, 127].
template <class D, class V>
HWY_INLINE V PowerOfTwo(D d, V rounded) {
  const hn::RebindToUnsigned<D> bits;
  return hn::BitCast(d, hn::ShiftLeft<23>(hn::BitCast(bits, rounded)));
}

// e^x / 2^n, where n is the integer nearest to x / ln 2.
template <class D, class V>
HWY_INLINE V ExpSignificand(D d, V x, V n) {
  // ln 2 in two parts, the first so short that its product with n is exact.
  V r = hn::NegMulAdd(n, hn::Set(d, 0.693359375f), x);
  r = hn::NegMulAdd(n, hn::Set(d, -2.12194440e-4f), r);
  return Polynomial(d, r, 1.0f, 1.0f, 0.49999994f, 0.166665211f, 0.041668389f,
                    0.0083687352f, 0.00138145592f);
}

// 2^x for x in [-126, 127].
template <class D, class V>
HWY_INLINE V Exp2(D d, V x) {
  const V rounded = hn::Add(x, hn::Set(d, kRounder));
  const V fraction = hn::Sub(x, hn::Sub(rounded, hn::Set(d, kRounder)));
  return hn::Mul(PowerOfTwo(d, rounded),
                 Polynomial(d, fraction, 1.0f, 0.693147004f, 0.240222424f,
                            0.0555073358f, 0.00967151299f, 0.00132647273f));
}

}  // namespace vector_math_internal

// Keeps NaN, which Highway's Min and Max do not promise. If low > high, the
// result is high.
template <class V>
HWY_INLINE V ClampKeepingNan(V x, V low, V high) {
  const V raised = hn::IfThenElse(hn::Lt(x, low), low, x);
  return hn::IfThenElse(hn::Gt(raised, high), high, raised);
}

// NaN if either is.
template <class V>
HWY_INLINE V MaxOrNan(V a, V b) {
  return hn::IfThenElse(hn::Or(hn::Gt(b, a), hn::IsNaN(b)), b, a);
}

template <class V>
HWY_INLINE V MinOrNan(V a, V b) {
  return hn::IfThenElse(hn::Or(hn::Lt(b, a), hn::IsNaN(b)), b, a);
}

template <class D, class V>
HWY_INLINE V HardSwish(D d, V x) {
  // Unlike x / 6 + 1 / 2, this sum is exact where it nears zero.
  const V sixths =
      ClampKeepingNan(hn::Add(x, hn::Set(d, 3)), hn::Zero(d), hn::Set(d, 6));
  return hn::Mul(x, hn::Mul(sixths, hn::Set(d, 1.0f / 6)));
}

// Within 2 ulp, through the subnormals to 0 and up to infinity.
template <class D, class V>
HWY_INLINE V Exp(D d, V x) {
  namespace internal = vector_math_internal;
  const V rounder = hn::Set(d, internal::kRounder);
  x = ClampKeepingNan(x, hn::Set(d, -105.0f), hn::Set(d, 89.0f));
  const V rounded = hn::MulAdd(x, hn::Set(d, internal::kLog2OfE), rounder);
  const V n = hn::Sub(rounded, rounder);
  // 2^n may be out of range, but its two halves are not.
  const V first = hn::MulAdd(n, hn::Set(d, 0.5f), rounder);
  const V second = hn::Sub(rounded, hn::Sub(first, rounder));
  return hn::Mul(hn::Mul(internal::ExpSignificand(d, x, n),
                         internal::PowerOfTwo(d, first)),
                 internal::PowerOfTwo(d, second));
}

// A cheaper Exp for x <= 0. It gives 0 below -87, where the subnormals are
// near.
template <class D, class V>
HWY_INLINE V ExpOfNonPositive(D d, V x) {
  namespace internal = vector_math_internal;
  const V rounder = hn::Set(d, internal::kRounder);
  const V rounded = hn::MulAdd(x, hn::Set(d, internal::kLog2OfE), rounder);
  const V significand =
      internal::ExpSignificand(d, x, hn::Sub(rounded, rounder));
  return hn::IfThenZeroElse(
      hn::Lt(x, hn::Set(d, -87.0f)),
      hn::Mul(significand, internal::PowerOfTwo(d, rounded)));
}

// Within 3 ulp.
template <class D, class V>
HWY_INLINE V Erf(D d, V x) {
  namespace internal = vector_math_internal;
  const V one = hn::Set(d, 1.0f);
  const V four = hn::Set(d, 4.0f);
  const V t = hn::IfThenElse(hn::Gt(hn::Abs(x), four), four, hn::Abs(x));
  // erf(t) / t - 1 on [0, 1], in t^2.
  const V excess = internal::Polynomial(
      d, hn::Mul(t, t), 0.128379121f, -0.37612325f, 0.112801805f,
      -0.0267113186f, 0.00491755968f, -0.000563145149f);
  // log2(erfc(t)) on [1, 4]. Beyond that, erf rounds to 1.
  const V log_tail =
      internal::Polynomial(d, t, -0.00385447638f, -1.61212289f, -0.944228113f,
                           -0.12787199f, 0.021320289f, -0.00165970414f);
  return hn::CopySignToAbs(
      hn::IfThenElse(hn::Ge(t, one), hn::Sub(one, internal::Exp2(d, log_tail)),
                     hn::MulAdd(t, excess, t)),
      x);
}

// x * P(X <= x) for a standard normal X. It is computed as
// max(x, 0) - |x| * P(X > |x|), since 1 + erf cancels in the negative tail.
// Within 6 ulp above -1 and 1e-4 of the value down to -6. Below that, where the
// value is under 6e-9, it gives 0.
template <class D, class V>
HWY_INLINE V Gelu(D d, V x) {
  namespace internal = vector_math_internal;
  const V t = hn::Abs(x);
  // log2(P(X > t)) on [0, 6].
  const V log_tail = internal::Polynomial(
      d, t, -1.0f, -1.1511066f, -0.45919767f, -0.0525140837f, 0.0070550479f,
      -8.7738088e-05f, -0.000237991568f, 6.45738546e-05f, -8.96760957e-06f,
      6.75993192e-07f, -2.18347296e-08f);
  const V tail = hn::IfThenElseZero(hn::Le(t, hn::Set(d, 6.0f)),
                                    hn::Mul(t, internal::Exp2(d, log_tail)));
  // As a product, it is NaN at -infinity, like the formula.
  const V step = hn::IfThenZeroElse(hn::Lt(x, hn::Zero(d)), hn::Set(d, 1.0f));
  return hn::MulSub(x, step, tail);
}

// Within 3 ulp.
template <class D, class V>
HWY_INLINE V Tanh(D d, V x) {
  namespace internal = vector_math_internal;
  const V rounder = hn::Set(d, internal::kRounder);
  // Beyond this, the result rounds to 1.
  const V limit = hn::Set(d, 10.0f);
  const V t = hn::IfThenElse(hn::Gt(hn::Abs(x), limit), limit, hn::Abs(x));
  const V rounded = hn::MulAdd(t, hn::Set(d, -2 * internal::kLog2OfE), rounder);
  // The larger n is, the less the error of ln 2 matters to the result.
  const V r =
      hn::MulAdd(hn::Sub(rounded, rounder), hn::Set(d, 0.346573591f), t);
  // (e^(-2r) - 1) / 2, and from it (e^(-2t) - 1) / 2, neither of which cancels.
  const V small = hn::MulSub(
      hn::Mul(r, r),
      internal::Polynomial(d, r, 0.99999988f, -0.666660844f, 0.333347112f,
                           -0.133899763f, 0.0442065894f),
      r);
  const V power = internal::PowerOfTwo(d, rounded);
  const V half = hn::Set(d, 0.5f);
  const V fall = hn::MulAdd(power, small, hn::MulSub(power, half, half));
  return hn::CopySign(hn::Div(fall, hn::Add(fall, hn::Set(d, 1.0f))), x);
}

// Within 4 ulp down to -87, and 0 below.
template <class D, class V>
HWY_INLINE V Sigmoid(D d, V x) {
  const V one = hn::Set(d, 1.0f);
  const V decay = ExpOfNonPositive(d, hn::Neg(hn::Abs(x)));
  return hn::Div(hn::IfThenElse(hn::Lt(x, hn::Zero(d)), decay, one),
                 hn::Add(one, decay));
}

// Gelu's approximation by tanh. 1 + tanh(u) = 2 * sigmoid(2u) does not cancel.
template <class D, class V>
HWY_INLINE V GeluTanh(D d, V x) {
  constexpr float kScale = 1.59576912f;  // 2 * sqrt(2 / pi)
  const V gate =
      Sigmoid(d, hn::Mul(x, vector_math_internal::Polynomial(
                                d, hn::Mul(x, x), kScale, kScale * 0.044715f)));
  return hn::Mul(x, gate);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_ELEMENTWISE_VECTOR_MATH_INL_H_
