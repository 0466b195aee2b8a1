// y = a * weights + bias, for weights in any format and alignment. They are
// decoded one at a time, by `float Weights::At(column, k)`.

#ifndef TENON_OPS_CUDA_DECODED_PRODUCT_H_
#define TENON_OPS_CUDA_DECODED_PRODUCT_H_

#include <cstdint>

#include "ops/cuda/functions.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/cuda/team.h"
#include "ops/cuda/tiled_product.h"

namespace tenon::cuda {

template <typename T, typename Weights>
struct DecodedProduct {
  Status Run(Stream& stream) const;

  __device__ float A(int64_t /*matrix*/, int64_t row, int64_t k) const {
    return Widen(a[row * depth + k]);
  }
  __device__ float B(int64_t /*matrix*/, int64_t k, int64_t column) const {
    return weights.At(static_cast<int>(column), static_cast<int>(k));
  }
  __device__ void Store(int64_t /*matrix*/, int64_t row, int64_t column,
                        float sum) const {
    y[row * columns + column] =
        Narrow<T>(bias != nullptr ? sum + Widen(bias[column]) : sum);
  }

  const T* a;
  Weights weights;
  const T* bias;  // May be null.
  T* y;
  int64_t rows;
  int64_t columns;
  int64_t depth;
};

// A warp makes one element.
template <typename Product>
__global__ void DecodedDotKernel(const __grid_constant__ Product product) {
  const int64_t warp = ThreadInGrid() / kWarp, row = warp % product.rows,
                column = warp / product.rows;
  if (column >= product.columns) return;
  const int lane = threadIdx.x % kWarp;
  float sum = 0;
  for (int k = lane; k < product.depth; k += kWarp)
    sum += product.A(0, row, k) * product.B(0, k, column);
  sum = CombineInWarp(sum, Plus());
  if (lane == 0) product.Store(0, row, column, sum);
}

template <typename T, typename Weights>
Status DecodedProduct<T, Weights>::Run(Stream& stream) const {
  constexpr int kMostRowsOfDots = 4;
  if (rows > kMostRowsOfDots) {
    NotePath("decoding GEMM");
    return TiledProduct<float>({1, rows, columns, depth}, *this, stream);
  }
  NotePath("decoding GEMV");
  return Launch(stream, DecodedDotKernel<DecodedProduct>,
                CeilDiv(rows * columns, kWarpsInBlock), *this);
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_DECODED_PRODUCT_H_
