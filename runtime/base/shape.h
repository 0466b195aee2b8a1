// The extents of a tensor at run time. Tensors are dense and row-major.

#ifndef TENON_RUNTIME_BASE_SHAPE_H_
#define TENON_RUNTIME_BASE_SHAPE_H_

#include <cstdint>
#include <span>

#include "runtime/base/small_vector.h"

namespace tenon {

using Shape = SmallVector<int64_t>;

// No tensor's extents overflow this: see CheckedBytes.
inline int64_t Product(std::span<const int64_t> extents) {
  int64_t product = 1;
  for (const int64_t extent : extents) product *= extent;
  return product;
}

// The distance in elements between neighbours along each axis.
inline Shape Strides(std::span<const int64_t> extents) {
  Shape strides(extents.size());
  int64_t stride = 1;
  for (size_t axis = extents.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= extents[axis];
  }
  return strides;
}

// A tensor seen as [outer, extent, inner] around one axis.
struct AxisSplit {
  int64_t outer;
  int64_t extent;
  int64_t inner;
};

inline AxisSplit SplitAt(const Shape& shape, size_t axis) {
  return {Product(shape.slice(0, axis)), shape[axis],
          Product(shape.slice(axis + 1))};
}

constexpr int64_t CeilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int64_t RoundUp(int64_t a, int64_t b) { return CeilDiv(a, b) * b; }

}  // namespace tenon

#endif  // TENON_RUNTIME_BASE_SHAPE_H_
