// The block product for the types that models seldom multiply, as loops that
// the compiler vectorises.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/wide_loop.h"
#include "ops/shared/activations.h"
#include "ops/shared/epilogue.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kPanelWidth = 8;

// Unsigned arithmetic wraps where signed arithmetic would be undefined.
template <typename T>
using Wrapping =
    std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                       std::type_identity<T>>::type;

template <typename T>
void Finish(const BlockProduct<T>& product, int64_t row, int64_t column,
            const Wrapping<T>* sums) {
  using Sum = Wrapping<T>;
  const Epilogue<T> epilogue = product.epilogue.From(row, column);
  T* c = product.c + row * product.c_stride + column;
  for (int64_t j = 0; j < std::min(kPanelWidth, product.columns - column);
       ++j) {
    Sum sum = static_cast<Sum>(product.alpha) * sums[j];
    if (epilogue.bias != nullptr) sum += epilogue.bias[j];
    if (epilogue.residual != nullptr) sum += epilogue.residual[j];
    if constexpr (std::is_floating_point_v<T>) {
      const Activation& activation = epilogue.activation;
      if (activation.kind == Activation::Kind::kClamp)
        sum = scalar::Clamp<T>(sum, activation.min, activation.max);
    }
    c[j] = static_cast<T>(sum);
  }
}

// Past the last row, it repeats that one and drops the sums.
template <typename T>
[[gnu::always_inline]] inline void MultiplyTile(const BlockProduct<T>& product,
                                                int64_t row, int64_t column) {
  using Sum = Wrapping<T>;
  using Line = Sum __attribute__((vector_size(kPanelWidth * sizeof(T))));
  const int64_t rows = std::min(kTileRows, product.rows - row);
  Line sums[kTileRows] = {};
  const T* b = product.b + column * product.runs * product.run_length;
  for (int64_t run = 0; run < product.runs; ++run) {
    const T* a[kTileRows];
    for (int64_t i = 0; i < kTileRows; ++i)
      a[i] = product.a[(row + std::min(i, rows - 1)) * product.runs + run] +
             product.a_offset;
    for (int64_t k = 0; k < product.run_length; ++k, b += kPanelWidth) {
      Line weights;
      std::memcpy(&weights, b, sizeof weights);
      for (int64_t i = 0; i < kTileRows; ++i) {
#pragma clang fp contract(on)
        sums[i] += static_cast<Sum>(a[i][k]) * weights;
      }
    }
  }
  Sum tile[kTileRows][kPanelWidth];
  std::memcpy(tile, sums, sizeof tile);
  for (int64_t i = 0; i < rows; ++i) Finish(product, row + i, column, tile[i]);
}

}  // namespace

template <typename T>
PanelFormat PanelFormatOf() {
  return {.width = kPanelWidth, .lanes = kPanelWidth};
}

template <typename T>
void Multiply(const BlockProduct<T>& product) {
  RunWide([&] {
    for (int64_t column = 0; column < product.columns; column += kPanelWidth) {
      for (int64_t row = 0; row < product.rows; row += kTileRows)
        MultiplyTile(product, row, column);
    }
  });
}

template PanelFormat PanelFormatOf<double>();
template PanelFormat PanelFormatOf<int32_t>();
template PanelFormat PanelFormatOf<int64_t>();
template PanelFormat PanelFormatOf<uint32_t>();
template PanelFormat PanelFormatOf<uint64_t>();
template void Multiply(const BlockProduct<double>&);
template void Multiply(const BlockProduct<int32_t>&);
template void Multiply(const BlockProduct<int64_t>&);
template void Multiply(const BlockProduct<uint32_t>&);
template void Multiply(const BlockProduct<uint64_t>&);

}  // namespace tenon::cpu
