// Arrays whose element type is known only when a kernel runs. They spare a
// kernel a version for each type of its lesser operands.

#ifndef TENON_OPS_CUDA_ANY_ARRAY_H_
#define TENON_OPS_CUDA_ANY_ARRAY_H_

#include <cuda_runtime.h>

#include <cstdint>

#include "ops/cuda/number.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

// Of bools, integers of whole bytes, or floats of at least 16 bits.
struct AnyArray {
  // An input that is left out gives null data.
  static AnyArray Of(const Tensor* tensor) {
    return tensor != nullptr ? AnyArray{tensor->raw(), tensor->type()}
                             : AnyArray{};
  }

  template <typename Number>
  __device__ Number Read(int64_t i) const {
    if (type == ElementType::kFloat32) return As<float, Number>(i);
    switch (type) {
      case ElementType::kFloat16:
        return As<Float16, Number>(i);
      case ElementType::kBFloat16:
        return As<BFloat16, Number>(i);
      case ElementType::kFloat64:
        return As<double, Number>(i);
      case ElementType::kInt8:
        return As<int8_t, Number>(i);
      case ElementType::kInt16:
        return As<int16_t, Number>(i);
      case ElementType::kInt32:
        return As<int32_t, Number>(i);
      case ElementType::kInt64:
        return As<int64_t, Number>(i);
      case ElementType::kUint16:
        return As<uint16_t, Number>(i);
      case ElementType::kUint32:
        return As<uint32_t, Number>(i);
      case ElementType::kUint64:
        return As<uint64_t, Number>(i);
      default:
        return As<uint8_t, Number>(i);
    }
  }

  template <typename T, typename Number>
  __device__ Number As(int64_t i) const {
    return static_cast<Number>(Widen(static_cast<const T*>(data)[i]));
  }

  const void* data = nullptr;
  ElementType type = ElementType::kUndefined;
};

// Of floats of at least 16 bits.
struct AnyFloats {
  static AnyFloats Of(Tensor* tensor) {
    return tensor != nullptr ? AnyFloats{tensor->mutable_raw(), tensor->type()}
                             : AnyFloats{};
  }

  // Does nothing for an output that is left out.
  template <typename Number>
  __device__ void Write(int64_t i, Number number) const {
    if (type == ElementType::kFloat32) As<float>(i, number);
    if (type == ElementType::kFloat64) As<double>(i, number);
    if (type == ElementType::kFloat16) As<Float16>(i, number);
    if (type == ElementType::kBFloat16) As<BFloat16>(i, number);
  }

  template <typename T, typename Number>
  __device__ void As(int64_t i, Number number) const {
    static_cast<T*>(data)[i] = Narrow<T>(number);
  }

  void* data = nullptr;
  ElementType type = ElementType::kUndefined;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_ANY_ARRAY_H_
