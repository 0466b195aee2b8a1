#include "ops/cpu/attention/vector_product.h"

#include <algorithm>
#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/attention/vector_product.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// Rows that are summed from zero. They stay in the cache while each strip of
// their columns is visited, and short sums keep a long one accurate.
constexpr int64_t kBandRows = 128;

// Adds to `output`, four vectors at a time to hide the latency of each sum.
void AddBand(MatrixView<const float> band, const float* weights, float scale,
             float* output) {
  const FloatTag d;
  const int64_t lanes = hn::Lanes(d);
  const auto add = [&](auto sum, int64_t column, int64_t count) HWY_ATTR {
    const auto before = hn::LoadN(d, output + column, count);
    hn::StoreN(hn::MulAdd(sum, hn::Set(d, scale), before), d, output + column,
               count);
  };
  int64_t j = 0;
  for (; j + 4 * lanes <= band.columns; j += 4 * lanes) {
    auto sum0 = hn::Zero(d), sum1 = sum0, sum2 = sum0, sum3 = sum0;
    for (int64_t i = 0; i < band.rows; ++i) {
      const float* row = band.data + i * band.stride + j;
      const auto weight = hn::Set(d, weights[i]);
      sum0 = hn::MulAdd(weight, hn::LoadU(d, row), sum0);
      sum1 = hn::MulAdd(weight, hn::LoadU(d, row + lanes), sum1);
      sum2 = hn::MulAdd(weight, hn::LoadU(d, row + 2 * lanes), sum2);
      sum3 = hn::MulAdd(weight, hn::LoadU(d, row + 3 * lanes), sum3);
    }
    add(sum0, j, lanes);
    add(sum1, j + lanes, lanes);
    add(sum2, j + 2 * lanes, lanes);
    add(sum3, j + 3 * lanes, lanes);
  }
  for (; j < band.columns; j += lanes) {
    const int64_t count = std::min(lanes, band.columns - j);
    auto sum = hn::Zero(d);
    for (int64_t i = 0; i < band.rows; ++i) {
      const float* row = band.data + i * band.stride + j;
      sum = hn::MulAdd(hn::Set(d, weights[i]), hn::LoadN(d, row, count), sum);
    }
    add(sum, j, count);
  }
}

void CombineBands(MatrixView<const float> matrix, const float* weights,
                  float scale, float* output) {
  std::fill_n(output, matrix.columns, 0);
  for (int64_t i = 0; i < matrix.rows; i += kBandRows) {
    AddBand(
        {matrix.data + i * matrix.stride, std::min(kBandRows, matrix.rows - i),
         matrix.columns, matrix.stride},
        weights + i, scale, output);
  }
}

void UpdateEachRow(MatrixView<float> matrix, const float* factors,
                   const float* weights, const float* vector) {
  for (int64_t i = 0; i < matrix.rows; ++i) {
    float* row = matrix.data + i * matrix.stride;
    const FloatVector factor = Splat(factors[i]);
    const FloatVector weight = Splat(weights[i]);
    ForEachVector(matrix.columns, [&](auto at) HWY_ATTR {
      at.Store(
          hn::MulAdd(weight, at.Load(vector), hn::Mul(factor, at.Load(row))),
          row);
    });
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void CombineRows(MatrixView<const float> matrix, const float* weights,
                 float scale, float* output) {
  TENON_DISPATCH(CombineBands)(matrix, weights, scale, output);
}

void UpdateRows(MatrixView<float> matrix, const float* factors,
                const float* weights, const float* vector) {
  TENON_DISPATCH(UpdateEachRow)(matrix, factors, weights, vector);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
