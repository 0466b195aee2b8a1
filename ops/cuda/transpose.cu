#include "ops/cuda/copies.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"

namespace tenon::cuda {
namespace {

constexpr int kTile = kWarp;
// A matrix with a shorter side would leave most of each tile empty.
constexpr int64_t kShortestSide = 8;

// A batch of matrices. The input is contiguous along `rows`, and the output
// along `columns`.
struct Matrices {
  Nest batch;
  Nest::Loop rows;
  Nest::Loop columns;
  int64_t row_tiles;
  int64_t column_tiles;
};

// A tile turns in shared memory, so that warps both read and write whole lines.
template <typename W>
__global__ void TransposeKernel(const __grid_constant__ Matrices matrices,
                                const W* input, W* output) {
  // With the extra column, a column's elements lie in different banks.
  __shared__ W tile[kTile][kTile + 1];
  const int64_t band = blockIdx.x / matrices.column_tiles;
  const int64_t column = blockIdx.x % matrices.column_tiles * kTile,
                row = band % matrices.row_tiles * kTile;
  const Offsets at = matrices.batch.At(band / matrices.row_tiles);
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
  for (int i = warp; i < kTile; i += kWarpsInBlock) {
    if (row + lane < matrices.rows.extent &&
        column + i < matrices.columns.extent)
      tile[i][lane] = input[at[0] + (column + i) * matrices.columns.strides[0] +
                            row + lane];
  }
  __syncthreads();
  for (int i = warp; i < kTile; i += kWarpsInBlock) {
    if (row + i < matrices.rows.extent &&
        column + lane < matrices.columns.extent)
      output[at[1] + (row + i) * matrices.rows.strides[1] + column + lane] =
          tile[lane][i];
  }
}

constexpr int kColors = 3;

// Between an image's planes and its pixels. A thread turns a pack of each
// plane, in its registers. `packs` is how many a plane has.
template <bool kToPixels, typename W>
__global__ void TransposeColorsKernel(unsigned count, unsigned packs,
                                      const W* input, W* output) {
  constexpr int kWidth = kPackWidth<W>;
  const unsigned own = blockIdx.x * kBlock + threadIdx.x;
  if (own >= count) return;
  const auto offset = [&](bool in_planes, int i) {
    return (in_planes ? own + (int64_t{own / packs} * (kColors - 1) + i) * packs
                      : int64_t{own} * kColors + i) *
           kWidth;
  };
  Pack<W, kWidth> read[kColors], turned[kColors];
  for (int i = 0; i < kColors; ++i)
    read[i] = Pack<W, kWidth>::At(input + offset(kToPixels, i));
#pragma unroll
  for (int i = 0; i < kColors * kWidth; ++i) {
    if constexpr (kToPixels) {
      turned[i / kWidth].items[i % kWidth] =
          read[i % kColors].items[i / kColors];
    } else {
      turned[i % kColors].items[i / kColors] =
          read[i / kWidth].items[i % kWidth];
    }
  }
  for (int i = 0; i < kColors; ++i)
    turned[i].Store(output + offset(!kToPixels, i));
}

// Returns false unless `nest` transposes the last two axes of dense images.
template <typename W>
Result<bool> TryColors(const Nest& nest, const W* input, W* output,
                       Stream& stream) {
  constexpr int kWidth = kPackWidth<W>;
  const int depth = nest.depth();
  if (depth < 2 || depth > 3) return false;
  const Nest::Loop rows = nest.loop(depth - 2), columns = nest.loop(depth - 1);
  const bool to_pixels = columns.extent == kColors;
  const int64_t pixels = to_pixels ? rows.extent : columns.extent,
                count = nest.steps() / kColors / kWidth;
  if ((!to_pixels && rows.extent != kColors) || rows.strides[0] != 1 ||
      columns.strides[0] != rows.extent || pixels % kWidth != 0 ||
      count > INT32_MAX || !Pack<W, kWidth>::Aligns(input) ||
      !Pack<W, kWidth>::Aligns(output))
    return false;
  NotePath("three colours");
  TENON_TRY(Launch(stream,
                   to_pixels ? TransposeColorsKernel<true, W>
                             : TransposeColorsKernel<false, W>,
                   CeilDiv(count, kBlock), static_cast<unsigned>(count),
                   static_cast<unsigned>(pixels / kWidth), input, output));
  return true;
}

}  // namespace

Transposition::Transposition(std::span<const int64_t> shape,
                             std::span<const int64_t> permutation,
                             size_t element_size)
    : element_size_(element_size) {
  const Shape strides = Strides(shape);
  for (const int64_t axis : permutation) {
    shape_.push_back(shape[axis]);
    source_strides_.push_back(strides[axis]);
  }
}

Status Transposition::Run(const void* input, void* output,
                          Stream& stream) const {
  const Shape target_strides = Strides(shape_);
  Nest nest;
  for (size_t axis = 0; axis < shape_.size(); ++axis)
    nest.Append({shape_[axis], {source_strides_[axis], target_strides[axis]}});
  TENON_TRY(nest.Check());
  TENON_ASSIGN(const bool done, WithWord(element_size_, [&](auto word) {
                 using W = decltype(word);
                 if constexpr (sizeof(W) <= sizeof(float))
                   return TryColors(nest, static_cast<const W*>(input),
                                    static_cast<W*>(output), stream);
                 return Result<bool>(false);
               }));
  if (done) return Ok();
  const int last = nest.depth() - 1;
  int contiguous = 0;
  while (contiguous < last && nest.loop(contiguous).strides[0] != 1)
    ++contiguous;
  if (contiguous >= last || nest.loop(contiguous).extent < kShortestSide ||
      nest.loop(last).extent < kShortestSide)
    return StridedCopy(shape_, source_strides_, element_size_)
        .Run(input, output, stream);

  const Nest::Loop columns = nest.Take(last), rows = nest.Take(contiguous);
  const Matrices matrices = {nest, rows, columns, CeilDiv(rows.extent, kTile),
                             CeilDiv(columns.extent, kTile)};
  return WithWord(element_size_, [&](auto word) {
    using W = decltype(word);
    return Launch(stream, TransposeKernel<W>,
                  nest.steps() * matrices.row_tiles * matrices.column_tiles,
                  matrices, static_cast<const W*>(input),
                  static_cast<W*>(output));
  });
}

}  // namespace tenon::cuda
