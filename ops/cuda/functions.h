// The functions that many kernels combine numbers with.

#ifndef TENON_OPS_CUDA_FUNCTIONS_H_
#define TENON_OPS_CUDA_FUNCTIONS_H_

#include <cuda_runtime.h>

#include "ops/shared/wrapping.h"

namespace tenon::cuda {

struct Unchanged {
  template <typename T>
  __device__ T operator()(T x) const {
    return x;
  }
};

struct Plus {
  template <typename T>
  __device__ T operator()(T a, T b) const {
    return WrappingAdd(a, b);
  }
};

struct Times {
  template <typename T>
  __device__ T operator()(T a, T b) const {
    return WrappingMultiply(a, b);
  }
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_FUNCTIONS_H_
