// The three transforms of Winograd's convolution along one axis, for four
// outputs. They evaluate and interpolate polynomials at 0, infinity, and pairs
// of opposite points, and their results come in that order.

#if defined(TENON_OPS_CPU_CONV_WINOGRAD_POINTS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_CONV_WINOGRAD_POINTS_INL_H_
#undef TENON_OPS_CPU_CONV_WINOGRAD_POINTS_INL_H_
#else
#define TENON_OPS_CPU_CONV_WINOGRAD_POINTS_INL_H_
#endif

#include <array>

#include "hwy/highway.h"
#include "ops/cpu/conv/winograd_plan.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

template <int kCount>
using Vectors = std::array<FloatVector, kCount>;

// Six points serve three taps, and eight serve five.
template <int kPoints>
class WinogradPoints {
 public:
  static constexpr int kTaps = kPoints - kTileOutputs + 1;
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
  static constexpr int kPairs = kPoints / 2 - 1;
  using Polynomial = std::array<double, kPairs + 1>;

  // Nearly reciprocal points round far less than 1, 2 and 3 would.
  static constexpr double Point(int j) {
    if (kPairs == 2) return j == 0 ? 0.625 : 1.5;
    return 0.5 * (1 << j);
  }

  // Entry j is the polynomial in x^2 whose roots are all pairs but the j-th.
  static constexpr std::array<Polynomial, kPairs + 1> kVanishing = [] {
    std::array<Polynomial, kPairs + 1> all = {};
    for (int j = 0; j <= kPairs; ++j) {
      Polynomial& p = all[j] = {1};
      for (int root = 0; root < kPairs; ++root) {
        for (int i = kPairs; i >= 0 && root != j; --i)
          p[i] = (i > 0 ? p[i - 1] : 0) - p[i] * Point(root) * Point(root);
      }
    }
    return all;
  }();

  // The product of a point's distances to the others.
  static constexpr double Divisor(int j) {
    const double square = Point(j) * Point(j);
    double product = 2 * square;
#pragma unroll
    for (int other = 0; other < kPairs; ++other)
      product *= other == j ? 1 : square - Point(other) * Point(other);
    return product;
  }

  // Every other vector, times the coefficients of a monic polynomial.
  template <int kDegree>
  static HWY_INLINE FloatVector Weigh(const Polynomial& p,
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
