// What a GEMM or a convolution does to its sums while they are still hot:
//
//   output = activation(sum + bias + residual)

#ifndef TENON_OPS_SHARED_EPILOGUE_H_
#define TENON_OPS_SHARED_EPILOGUE_H_

#include <cstdint>
#include <string_view>

namespace tenon {

// Rows of results that are still in the cache, to be changed in place.
struct FloatBlock {
  template <typename Function>
  void Map(Function function) const {
    for (int64_t i = 0; i < rows; ++i) {
      float* const row = values + i * stride;
      for (int64_t j = 0; j < columns; ++j) row[j] = function(row[j]);
    }
  }

  float* values;
  int64_t rows;
  int64_t columns;
  int64_t stride;
};

// For floating-point elements only. A clamp leaves a NaN as it is.
struct Activation {
  enum class Kind : uint8_t {
    kNone,
    kClamp,
    // Any operator whose spec has `activation`, in float32 on the CPU.
    kFunction,
    // Those that a GPU has too.
    kGelu,
    kSwish,
    kHardSwish,
    kLeakyRelu,
  };

  static constexpr Activation Clamp(float min, float max) {
    return {Kind::kClamp, min, max};
  }

  // A clamp is done in the registers of a tile. A function makes a pass of its
  // own.
  bool needs_pass() const { return kind > Kind::kClamp; }

  void RunPass(float* values, int64_t rows, int64_t columns,
               int64_t stride) const {
    function(*this, columns == stride
                        ? FloatBlock{values, 1, rows * columns}
                        : FloatBlock{values, rows, columns, stride});
  }

  Kind kind = Kind::kNone;
  float min = 0;
  float max = 0;
  // The operator's attributes, in order. An enum is the position of its value.
  float alpha = 0;
  float beta = 0;
  void (*function)(const Activation& activation,
                   const FloatBlock& block) = nullptr;
};

// What a spec's `activation` generates. Only a program that names it links it.
struct ActivationDef {
  std::string_view name;
  Activation::Kind kind;
  decltype(Activation::function) apply;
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
