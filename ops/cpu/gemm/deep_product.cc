#include "ops/cpu/gemm/deep_product.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kRows = 8 * kTileRows;
constexpr int64_t kWidestPanel = 64;

template <typename T>
using Block = std::array<T, kRows * kWidestPanel>;

// `part` has one panel, and at most kRows rows.
void MultiplyPanel(const GemmConfig& config, const BlockProduct<float>& part,
                   int64_t panel_width) {
  std::array<const float*, kRows> rows{};
  Block<float> sums;
  Block<double> totals{};
  BlockProduct<float> piece = {.rows = part.rows,
                               .columns = part.columns,
                               .runs = 1,
                               .a = rows.data(),
                               .c = sums.data(),
                               .c_stride = part.columns};
  for (int64_t run = 0; run < part.runs; ++run) {
    for (int64_t i = 0; i < part.rows; ++i)
      rows[i] = part.a[i * part.runs + run];
    for (int64_t start = 0; start < part.run_length; start += kDeepestInFloat) {
      piece.run_length = std::min(kDeepestInFloat, part.run_length - start);
      piece.a_offset = part.a_offset + start;
      piece.b = part.b + (run * part.run_length + start) * panel_width;
      config.multiply_in_float(piece);
      for (int64_t i = 0; i < part.rows * part.columns; ++i)
        totals[i] += sums[i];
    }
  }

  // A product of no depth applies the epilogue, with the totals as its
  // residual.
  const Epilogue<float>& epilogue = part.epilogue;
  for (int64_t i = 0, element = 0; i < part.rows; ++i) {
    for (int64_t j = 0; j < part.columns; ++j, ++element) {
      const float residual =
          epilogue.residual != nullptr
              ? epilogue.residual[i * epilogue.residual_stride + j]
              : 0;
      sums[element] =
          static_cast<float>(part.alpha * totals[element] + residual);
    }
  }
  piece.run_length = 0;
  piece.c = part.c;
  piece.c_stride = part.c_stride;
  piece.epilogue = {epilogue.bias, sums.data(), part.columns,
                    epilogue.activation};
  config.multiply_in_float(piece);
}

}  // namespace

void MultiplyDeep(const GemmConfig& config,
                  const BlockProduct<float>& product) {
  const auto [width, lanes] = config.panel;
  assert(width <= kWidestPanel);
  BlockProduct<float> part = product;
  for (int64_t column = 0; column < product.columns; column += width) {
    part.columns = std::min(width, product.columns - column);
    part.b = product.b + column * product.runs * product.run_length;
    for (int64_t row = 0; row < product.rows; row += kRows) {
      part.rows = std::min(kRows, product.rows - row);
      part.a = product.a + row * product.runs;
      part.c = product.c + row * product.c_stride + column;
      part.epilogue = product.epilogue.From(row, column);
      MultiplyPanel(config, part, RoundUp(part.columns, lanes));
    }
  }
}

}  // namespace tenon::cpu
