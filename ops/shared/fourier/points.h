// The complex arithmetic of Fourier transforms.

#ifndef TENON_OPS_SHARED_FOURIER_POINTS_H_
#define TENON_OPS_SHARED_FOURIER_POINTS_H_

#include <cmath>
#include <cstdint>
#include <numbers>

#include "ops/shared/host_device.h"
#include "runtime/element_type.h"

namespace tenon {

using FourierPoint = Complex<double>;

TENON_HOST_DEVICE inline FourierPoint operator+(FourierPoint a,
                                                FourierPoint b) {
  return {a.real + b.real, a.imaginary + b.imaginary};
}
TENON_HOST_DEVICE inline FourierPoint operator-(FourierPoint a,
                                                FourierPoint b) {
  return {a.real - b.real, a.imaginary - b.imaginary};
}
TENON_HOST_DEVICE inline FourierPoint operator*(FourierPoint a, double b) {
  return {a.real * b, a.imaginary * b};
}
TENON_HOST_DEVICE inline FourierPoint operator*(FourierPoint a,
                                                FourierPoint b) {
  return {a.real * b.real - a.imaginary * b.imaginary,
          a.real * b.imaginary + a.imaginary * b.real};
}
TENON_HOST_DEVICE inline FourierPoint Conjugate(FourierPoint a) {
  return {a.real, -a.imaginary};
}
TENON_HOST_DEVICE inline FourierPoint TimesMinusI(FourierPoint a) {
  return {a.imaginary, -a.real};
}

// exp(-2 pi i k / n). Whole quarter turns are taken out as integers, so they
// are exact, and the angle that is left is small.
inline FourierPoint RootOfUnity(int64_t k, int64_t n) {
  const int64_t quarters = (8 * k + n) / (2 * n);
  const double angle = std::numbers::pi / 2 * (4 * k - quarters * n) / n;
  FourierPoint root = {std::cos(angle), -std::sin(angle)};
  for (int64_t i = 0; i < quarters; ++i) root = TimesMinusI(root);
  return root;
}

}  // namespace tenon

#endif  // TENON_OPS_SHARED_FOURIER_POINTS_H_
