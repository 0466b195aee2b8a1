// A tensor that may be complex, as an array of real numbers.

#ifndef TENON_OPS_CUDA_REAL_PARTS_H_
#define TENON_OPS_CUDA_REAL_PARTS_H_

#include "ops/cuda/any_array.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

struct RealParts {
  explicit RealParts(const Tensor& tensor) : numbers(AnyArray::Of(&tensor)) {
    if (tensor.type() == ElementType::kComplex64)
      numbers.type = ElementType::kFloat32;
    if (tensor.type() == ElementType::kComplex128)
      numbers.type = ElementType::kFloat64;
    parts = numbers.type == tensor.type() ? 1 : 2;
  }

  AnyArray numbers;
  int parts;  // Of an element.
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_REAL_PARTS_H_
