// The plain tiled product, for small work and for what the libraries refuse. A
// Problem says where its operands are:
//
//   Wide<T> A(matrix, row, k), Wide<T> B(matrix, k, column)
//   void Store(matrix, row, column, sum)

#ifndef TENON_OPS_CUDA_TILED_PRODUCT_H_
#define TENON_OPS_CUDA_TILED_PRODUCT_H_

#include <cstdint>

#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/shared/activations.h"
#include "ops/shared/epilogue.h"

namespace tenon::cuda {

struct ProductExtents {
  // A block makes a square of this side, and each of its threads a patch of it.
  static constexpr int kTile = 64, kPatch = 4, kSide = kTile / kPatch;
  // The terms that are staged in shared memory at once.
  static constexpr int kSlab = 16;
  static_assert(kSide * kSide == kBlock);

  int64_t matrices;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  // Which way neighbouring threads should go to read neighbouring elements.
  bool a_runs_along_depth = true;
  bool b_runs_along_depth = true;
};

// Fills slab[k][i] with `read(first + i, first_k + k)`, or with zero off the
// matrix.
template <typename Number, int kDepth, int kWidth, typename Read>
__device__ void StageSlab(Number (&slab)[kDepth][kWidth], bool along_depth,
                          int64_t first, int64_t extent, int64_t first_k,
                          int64_t depth, Read read) {
  constexpr int kTile = ProductExtents::kTile;
  for (int element = threadIdx.x; element < kDepth * kTile; element += kBlock) {
    const int k = along_depth ? element % kDepth : element / kTile,
              i = along_depth ? element / kDepth : element % kTile;
    slab[k][i] = first + i < extent && first_k + k < depth
                     ? read(first + i, first_k + k)
                     : 0;
  }
}

template <typename Number, typename Problem>
__global__ void TiledProductKernel(ProductExtents extents,
                                   const __grid_constant__ Problem problem) {
  using E = ProductExtents;
  // The extra element spreads a column over the banks.
  __shared__ Number a[E::kSlab][E::kTile + 1], b[E::kSlab][E::kTile + 1];
  const int64_t column_tiles = CeilDiv(extents.columns, E::kTile),
                row_tiles = CeilDiv(extents.rows, E::kTile);
  const int64_t band = blockIdx.x / column_tiles, matrix = band / row_tiles;
  const int64_t first_row = band % row_tiles * E::kTile,
                first_column = blockIdx.x % column_tiles * E::kTile;
  const int y = threadIdx.x / E::kSide, x = threadIdx.x % E::kSide;
  Number sums[E::kPatch][E::kPatch] = {};
  for (int64_t first_k = 0; first_k < extents.depth; first_k += E::kSlab) {
    StageSlab(a, extents.a_runs_along_depth, first_row, extents.rows, first_k,
              extents.depth, [&](int64_t row, int64_t k) {
                return problem.A(matrix, row, k);
              });
    StageSlab(b, extents.b_runs_along_depth, first_column, extents.columns,
              first_k, extents.depth, [&](int64_t column, int64_t k) {
                return problem.B(matrix, k, column);
              });
    __syncthreads();
    for (int k = 0; k < E::kSlab; ++k) {
      for (int i = 0; i < E::kPatch; ++i) {
        for (int j = 0; j < E::kPatch; ++j)
          sums[i][j] += a[k][y + i * E::kSide] * b[k][x + j * E::kSide];
      }
    }
    __syncthreads();
  }
  // As loops, these would move the sums to local memory.
#pragma unroll
  for (int i = 0; i < E::kPatch; ++i) {
#pragma unroll
    for (int j = 0; j < E::kPatch; ++j) {
      const int64_t row = first_row + y + i * E::kSide,
                    column = first_column + x + j * E::kSide;
      if (row < extents.rows && column < extents.columns)
        problem.Store(matrix, row, column, sums[i][j]);
    }
  }
}

template <typename Number, typename Problem>
Status TiledProduct(const ProductExtents& extents, const Problem& problem,
                    Stream& stream) {
  const int64_t tiles = CeilDiv(extents.rows, ProductExtents::kTile) *
                        CeilDiv(extents.columns, ProductExtents::kTile);
  return Launch(stream, TiledProductKernel<Number, Problem>,
                extents.matrices * tiles, extents, problem);
}

// One copy of the activations serves all of a patch.
template <typename T>
__device__ __noinline__ T Finish(const Epilogue<T>& epilogue, Wide<T> sum,
                                 int64_t row, int64_t column) {
  if (epilogue.bias != nullptr) sum += Widen(epilogue.bias[column]);
  if (epilogue.residual != nullptr)
    sum += Widen(epilogue.residual[row * epilogue.residual_stride + column]);
  return Narrow<T>(scalar::Activate(epilogue.activation, sum));
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_TILED_PRODUCT_H_
