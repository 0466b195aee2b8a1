// The three transforms of Winograd's convolution along one axis, for four
// outputs. They evaluate and interpolate polynomials, and their results come in
// the order of the points.

#if defined(TENON_OPS_CPU_CONV_WINOGRAD_POINTS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_CONV_WINOGRAD_POINTS_INL_H_
#undef TENON_OPS_CPU_CONV_WINOGRAD_POINTS_INL_H_
#else
#define TENON_OPS_CPU_CONV_WINOGRAD_POINTS_INL_H_
#endif

#include <array>

#include "hwy/highway.h"
#include "ops/cpu/conv/winograd_interpolation.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

template <int kCount>
using Vectors = std::array<FloatVector, kCount>;

template <int kPoints>
class WinogradPoints : WinogradInterpolation<kPoints> {
  using Base = WinogradInterpolation<kPoints>;
  using Base::Divisor;
  using Base::kPairs;
  using Base::kVanishing;
  using Base::Point;

 public:
  using Base::kTaps;
  using Taps = Vectors<kTaps>;

  static HWY_INLINE Vectors<kPoints> OfInputs(const Vectors<kPoints>& x) {
    Vectors<kPoints> y;
    y[0] = Weigh<kPairs>(kVanishing[kPairs], &x[0]);
    y[1] = Weigh<kPairs>(kVanishing[kPairs], &x[1]);
#pragma unroll
    for (int j = 0; j < kPairs; ++j) {
      const FloatVector even = Weigh<kPairs - 1>(kVanishing[j], &x[2]);
      const FloatVector odd = Weigh<kPairs - 1>(kVanishing[j], &x[1]);
      y[2 * j + 2] = hn::MulAdd(Splat(Point(j)), odd, even);
      y[2 * j + 3] = hn::NegMulAdd(Splat(Point(j)), odd, even);
    }
    return y;
  }

  // At two points: pair 0 is zero and infinity.
  static HWY_INLINE Vectors<2> OfTaps(const Taps& g, int pair) {
    if (pair == 0) return {g[0], g[kTaps - 1]};
    const FloatVector point = Splat(Point(pair - 1));
    const FloatVector square = hn::Mul(point, point);
    FloatVector even = g[kTaps - 1], odd = g[kTaps - 2];
#pragma unroll
    for (int i = kTaps - 3; i >= 0; --i) {
      FloatVector& sum = i % 2 == 0 ? even : odd;
      sum = hn::MulAdd(sum, square, g[i]);
    }
    return {hn::MulAdd(point, odd, even), hn::NegMulAdd(point, odd, even)};
  }

  // It takes the divisions of the interpolation, which spares OfTaps them.
  static HWY_INLINE Vectors<kTileOutputs> OfProducts(
      const Vectors<kPoints>& m) {
    Vectors<kTileOutputs> y;
    y[0] = hn::Mul(m[0], Splat(1 / kVanishing[kPairs][0]));
    y[kTileOutputs - 1] = m[1];
#pragma unroll
    for (int j = 0; j < kPairs; ++j) {
      const FloatVector sum = hn::Add(m[2 * j + 2], m[2 * j + 3]);
      const FloatVector difference = hn::Sub(m[2 * j + 2], m[2 * j + 3]);
      double weight = 1 / Divisor(j);
#pragma unroll
      for (int k = 0; k < kTileOutputs; ++k, weight *= Point(j)) {
        const FloatVector term = k % 2 == 0 ? sum : difference;
        const bool starts = j == 0 && k > 0 && k < kTileOutputs - 1;
        y[k] = starts ? hn::Mul(term, Splat(weight))
                      : hn::MulAdd(term, Splat(weight), y[k]);
      }
    }
    return y;
  }

 private:
  // Every other vector, times the coefficients of a monic polynomial.
  template <int kDegree>
  static HWY_INLINE FloatVector Weigh(const Base::Polynomial& p,
                                      const FloatVector* x) {
    FloatVector sum = x[2 * kDegree];
#pragma unroll
    for (int i = 0; i < kDegree; ++i)
      sum = hn::MulAdd(Splat(p[i]), x[2 * i], sum);
    return sum;
  }
};

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_CONV_WINOGRAD_POINTS_INL_H_
