// Rotary embedding.

#ifndef TENON_OPS_CUDA_ROTATION_H_
#define TENON_OPS_CUDA_ROTATION_H_

#include <cstdint>

#include "ops/cuda/fault.h"
#include "ops/shared/head_layout.h"
#include "runtime/device.h"

namespace tenon::cuda {

template <typename T>
struct Rotation {
  // Elements past the pairs are copied. `y` does not overlap `x`.
  Status Run(const T* x, T* y, Stream& stream) const;

  HeadLayout heads;
  int64_t pairs;
  // Neighbours are paired. Otherwise, the first half is with the second.
  bool interleaved;
  const T* cosines;
  const T* sines;
  int64_t cache_rows;
  int64_t row_length;
  // A token's row is its offset under these strides, or the entry of
  // `positions` there.
  HeadStrides places;
  const int64_t* positions;
  // Whether that entry is for the first token, and the others count up from it.
  bool counts_up;
  bool allows_negative;
  Faults faults;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_ROTATION_H_
