// The copies between a tensor and its parts along one axis, for Concat and
// Split.

#ifndef TENON_OPS_TENSOR_PART_COPIES_H_
#define TENON_OPS_TENSOR_PART_COPIES_H_

#include <cstddef>
#include <vector>

#include "runtime/base/shape.h"
#include "runtime/tensor.h"

namespace tenon::ops {

template <typename Copies>
struct PartCopy {
  size_t part;
  size_t offset;  // In bytes, of the part's first element in the whole.
  Copies::Strided copy;
};

enum class Towards : uint8_t { kWhole, kParts };

// Empty parts get none.
template <typename Copies, Towards kTowards, typename Parts>
std::vector<PartCopy<Copies>> PlanPartCopies(const Tensor& whole,
                                             const Parts& parts, size_t axis) {
  const size_t size = SizeOf(whole.type());
  const Shape strides = Strides(whole.shape());
  std::vector<PartCopy<Copies>> copies;
  size_t offset = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Shape& shape = parts[i].shape();
    if (shape[axis] == 0) continue;
    if constexpr (kTowards == Towards::kWhole) {
      copies.push_back({i, offset, {shape, Strides(shape), strides, size}});
    } else {
      copies.push_back({i, offset, {shape, strides, size}});
    }
    offset += shape[axis] * strides[axis] * size;
  }
  return copies;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_PART_COPIES_H_
