// What a product or a convolution does to its sums while they are still hot:
//
//   output = activation(sum + bias + residual)

#ifndef TENON_OPS_SHARED_EPILOGUE_H_
#define TENON_OPS_SHARED_EPILOGUE_H_

#include <cstdint>

namespace tenon {

// For floating-point elements only. A NaN stays a NaN.
struct Activation {
  enum class Kind : uint8_t {
    kNone,
    kClamp,
    kGelu,
    kGeluTanh,
    kSwish,
    kHardSwish,
    kLeakyRelu,
  };

  static constexpr Activation Clamp(float min, float max) {
    return {Kind::kClamp, min, max};
  }
  // The exact form, with erf.
  static constexpr Activation Gelu() { return {Kind::kGelu}; }

  // Whether it needs more registers than a tile of sums leaves free. It then
  // makes a pass of its own, over values that are still in the cache.
  bool needs_pass() const { return kind > Kind::kClamp; }

  Kind kind = Kind::kNone;
  float min = 0;
  float max = 0;
  // A leaky ReLU's, below zero.
  float slope = 0;
};

template <typename T>
struct Epilogue {
  // The epilogue of the part of the output that starts at this element.
  Epilogue From(int64_t row, int64_t column) const {
    Epilogue part = *this;
    if (bias != nullptr) part.bias += column;
    if (residual != nullptr) part.residual += row * residual_stride + column;
    return part;
  }

  // One value a column, or null.
  const T* bias = nullptr;
  // A matrix of the output's extents, or null. It may be the output itself.
  const T* residual = nullptr;
  int64_t residual_stride = 0;
  Activation activation;
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_EPILOGUE_H_
