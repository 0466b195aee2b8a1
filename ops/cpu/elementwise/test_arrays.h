// Inputs and slow, plain indexing for the tests and benchmarks of primitives.

#ifndef TENON_OPS_CPU_ELEMENTWISE_TEST_ARRAYS_H_
#define TENON_OPS_CPU_ELEMENTWISE_TEST_ARRAYS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/base/shape.h"

namespace tenon::cpu {

// Values spread evenly over [low, high), the same for the same seed.
template <typename T = float>
std::vector<T> RandomArray(int64_t count, double low = -2, double high = 2,
                           uint64_t seed = 1) {
  std::vector<T> values(count);
  for (T& value : values) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    value = static_cast<T>(low + (high - low) * (seed >> 11) * 0x1p-53);
  }
  return values;
}

// The dot product of `strides` with the coordinates of element `index`.
inline int64_t StridedOffset(const Shape& shape, const Shape& strides,
                             int64_t index) {
  const int64_t* extents = shape.data();
  const int64_t* steps = strides.data();
  int64_t offset = 0;
  for (size_t axis = shape.size(); axis-- > 0;) {
    offset += index % extents[axis] * steps[axis];
    index /= extents[axis];
  }
  return offset;
}

// The strides with which an array of shape `from` is read as one of `rank`
// axes.
inline Shape BroadcastStrides(Shape from, size_t rank) {
  while (from.size() < rank) from.insert(0, 1);
  Shape strides = Strides(from);
  for (size_t axis = 0; axis < rank; ++axis) {
    if (from[axis] == 1) strides[axis] = 0;
  }
  return strides;
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_TEST_ARRAYS_H_
