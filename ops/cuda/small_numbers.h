// Reads and rounds the numbers of quantised tensors, whose types are known only
// when a kernel runs.

#ifndef TENON_OPS_CUDA_SMALL_NUMBERS_H_
#define TENON_OPS_CUDA_SMALL_NUMBERS_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/cuda/any_array.h"
#include "ops/shared/narrow_float.h"
#include "runtime/element_type.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

// An integer type of 16 bits or fewer.
struct SmallInteger {
  static SmallInteger Of(ElementType type) {
    using enum ElementType;
    const bool is_signed =
        type == kInt2 || type == kInt4 || type == kInt8 || type == kInt16;
    const int count = 1 << std::min(BitsOf(type), 16);
    return {is_signed ? -count / 2 : 0, count - 1};
  }

  __device__ int Value(int bits) const { return (bits ^ -lowest) + lowest; }

  // The quotient is rounded to nearest even before the zero point is added, and
  // the sum saturates. NaN gives the lowest value.
  template <typename Real>
  __device__ int Bits(Real quotient, Real zero_point) const {
    const Real sum = std::rint(quotient) + zero_point;
    return static_cast<int>(std::fmin(std::fmax(sum, static_cast<Real>(lowest)),
                                      static_cast<Real>(lowest + mask))) &
           mask;
  }

  int lowest;
  int mask;
};

// As AnyArray, for the types of 8 bits and fewer too.
struct AnyNumbers {
  // An input that is left out reads as zeros.
  static AnyNumbers Of(const Tensor* tensor) {
    return tensor != nullptr ? Of(tensor->raw(), tensor->type()) : AnyNumbers{};
  }
  static AnyNumbers Of(const void* data, ElementType type) {
    return {
        {data, type}, SmallInteger::Of(type), BitsOf(type) <= 8, IsFloat(type)};
  }

  template <typename Real = float>
  __device__ __forceinline__ Real Read(int64_t i) const {
    if (array.data == nullptr) return 0;
    if (array.type == ElementType::kFloat32) return array.As<float, Real>(i);
    if (is_byte && !is_float)
      return static_cast<Real>(integer.Value(array.As<uint8_t, int>(i)));
    return static_cast<Real>(ReadRare(array, is_byte, i));
  }

  __device__ __noinline__ static double ReadRare(AnyArray array, bool is_byte,
                                                 int64_t i) {
    if (!is_byte) return array.Read<double>(i);
    const auto code = array.As<uint8_t, uint8_t>(i);
    return array.type == ElementType::kFloat8E8M0
               ? DecodeFloat8E8M0(code)
               : FloatFormat::Of(array.type).Decode(code);
  }

  AnyArray array;
  SmallInteger integer = {};
  bool is_byte = false;
  bool is_float = false;
};

// The output of a quantisation.
struct AnyCodes {
  // `saturate` is for the 8-bit floats. The other types always do.
  static AnyCodes Of(Tensor& tensor, bool saturate = true) {
    const ElementType type = tensor.type();
    return {tensor.mutable_raw(), type, SmallInteger::Of(type), IsFloat(type),
            saturate && BitsOf(type) == 8};
  }

  template <typename Real>
  __device__ void Write(int64_t i, Real quotient, Real zero_point) const {
    const uint32_t bits =
        is_float ? FloatFormat::Of(type).Encode(quotient + zero_point, saturate)
                 : integer.Bits(quotient, zero_point);
    if (integer.mask > UINT8_MAX) {
      static_cast<uint16_t*>(data)[i] = static_cast<uint16_t>(bits);
    } else {
      static_cast<uint8_t*>(data)[i] = static_cast<uint8_t>(bits);
    }
  }

  void* data;
  ElementType type;
  SmallInteger integer;
  bool is_float;
  bool saturate;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_SMALL_NUMBERS_H_
