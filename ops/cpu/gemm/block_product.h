// The one-thread product under both GEMM and convolution: a block of rows of A
// times some panels of a packed B.
//
// B is packed as panels of a few vectors' width, one after another, each
// row-major. The last may be narrower, and is filled with zeros to a whole
// number of vectors. So the panel at column j starts at element j * depth.
//
// A is never packed. Each of its rows is a list of equally long runs, found
// through a table of pointers: a matrix has one run a row, and a convolution
// one for each tap of its window.
//
// The order of each sum depends on `runs`, `run_length` and whether C has only
// a few columns in all, so any split of the rows and columns gives the same
// bits.

#ifndef TENON_OPS_CPU_GEMM_BLOCK_PRODUCT_H_
#define TENON_OPS_CPU_GEMM_BLOCK_PRODUCT_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "ops/cpu/features.h"
#include "ops/shared/epilogue.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {

// Blocks of rows are multiples of this, and so of every configuration's tile.
inline constexpr int64_t kTileRows = 6;

// The most rows that callers put in a block. Enough to hide the time that B
// takes to arrive from memory, and few enough to stay in the cache beside it.
inline constexpr int64_t kBlockRows = 40 * kTileRows;

// A float32 sum restarts after at most so many terms. That fixes its order, and
// so does not depend on the machine.
inline constexpr int64_t kSlabDepth = 512;

// Longer sums are finished in double. That is beyond the layers of real
// networks, which so never pay for it.
inline constexpr int64_t kDeepestInFloat = int64_t{1} << 16;

// The size of each of the fewest equal parts that are no larger than `limit`.
constexpr int64_t EvenPart(int64_t total, int64_t limit) {
  return CeilDiv(total, CeilDiv(total, limit));
}

// The length of the slabs that make up a run.
constexpr int64_t SlabLength(int64_t run_length) {
  return EvenPart(run_length, kSlabDepth);
}

// In elements. For float32 it is that of the chosen GemmConfig.
struct PanelFormat {
  int64_t width;
  int64_t lanes;
};

// c = activation(alpha * a * b + bias + residual)
template <typename T>
struct BlockProduct {
  int64_t rows;
  int64_t columns;
  int64_t runs;
  int64_t run_length;
  // Run `r` of row `i` starts at a[i * runs + r] + a_offset.
  const T* const* a;
  int64_t a_offset = 0;
  const T* b;
  T* c;
  int64_t c_stride;
  T alpha = 1;
  Epilogue<T> epilogue;
  // If B is known to have no infinity or NaN, the zeros of A add nothing and
  // may be skipped. That changes no bit.
  bool b_is_finite = false;
  // Says that no other call computes further columns of C, where a `c_stride`
  // of `columns` does not show that.
  bool has_all_columns = false;
  // Says that the next call is likely to read the panels that follow these,
  // rather than these again.
  bool b_continues = false;
};

// The float32 GEMM for one kind of CPU: a packing, and the microkernels that
// read it.
struct GemmConfig {
  // As Multiply below.
  void Multiply(const BlockProduct<float>& product) const;

  std::string_view name;
  CpuFeatures needs;
  PanelFormat panel;
  void (*multiply_in_float)(const BlockProduct<float>& product);
};

std::span<const GemmConfig> GemmConfigs();
const GemmConfig& ChooseGemmConfig();

// T is float, double, or a 32- or 64-bit integer, whose arithmetic wraps.
template <typename T>
PanelFormat PanelFormatOf();
template <>
PanelFormat PanelFormatOf<float>();

// `rows`, `columns` and `runs` are positive.
template <typename T>
void Multiply(const BlockProduct<T>& product);
template <>
void Multiply(const BlockProduct<float>& product);

// For an A of one run a row, and at most kBlockRows rows that lie `stride`
// apart. It fills in `product.a`.
template <typename T>
void MultiplyRows(const T* first_row, int64_t stride, BlockProduct<T> product) {
  const T* rows[kBlockRows];
  for (int64_t i = 0; i < product.rows; ++i) rows[i] = first_row + i * stride;
  product.a = rows;
  Multiply(product);
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_BLOCK_PRODUCT_H_
