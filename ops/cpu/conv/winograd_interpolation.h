// The points at which Winograd's convolution evaluates polynomials along one
// axis, for four outputs: 0, infinity, and pairs of opposite points.

#ifndef TENON_OPS_CPU_CONV_WINOGRAD_INTERPOLATION_H_
#define TENON_OPS_CPU_CONV_WINOGRAD_INTERPOLATION_H_

#include <array>

#include "ops/cpu/conv/winograd_plan.h"

namespace tenon::cpu {

// For each input of a tile, by how much the variance of each output's rounding
// error grows with that input's square.
using NoiseGains = std::array<std::array<float, kTileOutputs>, 8>;

// Six points serve three taps, and eight serve five.
template <int kPoints>
struct WinogradInterpolation {
  static constexpr int kTaps = kPoints - kTileOutputs + 1;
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

  // Each point's sum rounds on its own, so the variances add up. A point's is
  // the product of the squares of its factors in the three transforms.
  static consteval NoiseGains Gains() {
    const auto squared = [](double x) { return x * x; };
    NoiseGains gains = {};
    const Polynomial& ends = kVanishing[kPairs];
    for (int i = 0; i <= kPairs; ++i) {
      gains[2 * i].front() = squared(ends[i] / ends[0]);
      gains[2 * i + 1].back() = squared(ends[i]);
    }
    for (int j = 0; j < kPairs; ++j) {
      const double square = squared(Point(j));
      double of_taps = 0;
      for (int tap = 0; tap < kTaps; ++tap) of_taps = of_taps * square + 1;
      double weight = 2 * of_taps / squared(Divisor(j));
      for (int k = 0; k < kTileOutputs; ++k, weight *= square) {
        for (int i = 0; i < kPairs; ++i) {
          gains[2 * i + 1][k] += weight * squared(kVanishing[j][i]) * square;
          gains[2 * i + 2][k] += weight * squared(kVanishing[j][i]);
        }
      }
    }
    return gains;
  }
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_WINOGRAD_INTERPOLATION_H_
