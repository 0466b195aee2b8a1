// Orders of axes. Axis i of the result is axis permutation[i] of the operand.

#ifndef TENON_OPS_CORE_PERMUTATION_H_
#define TENON_OPS_CORE_PERMUTATION_H_

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include "runtime/base/shape.h"
#include "runtime/base/small_vector.h"

namespace tenon::ops {

// Transpose's `perm`, which reverses the axes if it is empty.
inline Shape TransposePermutation(std::span<const int64_t> perm, size_t rank) {
  if (!perm.empty()) return Shape(perm);
  Shape reversed;
  while (rank > 0) reversed.push_back(--rank);
  return reversed;
}

// Both axes are counted from the front.
inline Shape MoveAxisPermutation(size_t source, size_t destination,
                                 size_t rank) {
  Shape permutation(rank);
  std::iota(permutation.begin(), permutation.end(), 0);
  permutation.erase(source);
  permutation.insert(destination, source);
  return permutation;
}

inline Shape Inverse(std::span<const int64_t> permutation) {
  Shape inverse(permutation.size());
  for (size_t axis = 0; axis < inverse.size(); ++axis) {
    inverse[permutation[axis]] = axis;
  }
  return inverse;
}

template <typename T>
SmallVector<T> Permuted(const SmallVector<T>& items, const Shape& permutation) {
  SmallVector<T> permuted;
  for (const int64_t axis : permutation) permuted.push_back(items[axis]);
  return permuted;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_PERMUTATION_H_
