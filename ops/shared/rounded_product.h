// A product that is rounded before it is used. nvcc would otherwise fuse it
// with a sum, and the CPU does not. That last bit can decide a code, a pixel or
// which box is kept.

#ifndef TENON_OPS_SHARED_ROUNDED_PRODUCT_H_
#define TENON_OPS_SHARED_ROUNDED_PRODUCT_H_

#include "ops/shared/host_device.h"

namespace tenon {

template <typename T>
TENON_HOST_DEVICE T RoundedProduct(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == sizeof(float)) return __fmul_rn(a, b);
  return __dmul_rn(a, b);
#else
  return a * b;
#endif
}

}  // namespace tenon

#endif  // TENON_OPS_SHARED_ROUNDED_PRODUCT_H_
