// A binary search by one thread.

#ifndef TENON_OPS_CUDA_BISECTION_H_
#define TENON_OPS_CUDA_BISECTION_H_

#include <cuda_runtime.h>

#include <cstdint>

namespace tenon::cuda {

// The first of [0, count) at which `holds(i)`, or `count`. It must hold from
// there on.
template <typename Predicate>
__device__ int64_t FirstWhere(int64_t count, Predicate holds) {
  int64_t low = 0;
  for (int64_t high = count; low < high;) {
    const int64_t middle = (low + high) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_BISECTION_H_
