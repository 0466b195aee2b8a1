#include "ops/cuda/column_means.h"

#include "ops/cuda/launch.h"

namespace tenon::cuda {
namespace {

// A block takes a band of one matrix: its lanes a pack of columns each, and its
// warps every eighth row.
template <typename T>
__global__ void ColumnMeansKernel(int64_t rows, int64_t columns, unsigned bands,
                                  const T* x, T* y) {
  constexpr int kWidth = kPackWidth<T>, kBand = kWarp * kWidth, kInFlight = 4;
  // The extra column spreads a pack's sums over the banks.
  __shared__ double of_warps[kWarpsInBlock][kWidth][kWarp + 1];
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
  const int64_t matrix = blockIdx.x / bands,
                band = int64_t{blockIdx.x % bands} * kBand;
  const int64_t column = band + int64_t{lane} * kWidth;
  double sums[kWidth] = {};
  for (int64_t first = warp; first < rows && column < columns;
       first += int64_t{kInFlight} * kWarpsInBlock) {
    PackBits<T> packs[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      const int64_t row = first + int64_t{i} * kWarpsInBlock;
      if (row < rows)
        packs[i] =
            PackBits<T>::At(x + (matrix * rows + row) * columns + column);
    }
#pragma unroll
    for (const PackBits<T> pack : packs) {
      const auto numbers = pack.Widened();
      for (int j = 0; j < kWidth; ++j) sums[j] += numbers.items[j];
    }
  }
  for (int j = 0; j < kWidth; ++j) of_warps[warp][j][lane] = sums[j];
  __syncthreads();
  const int own = threadIdx.x;
  if (own >= kBand || band + own >= columns) return;
  double sum = 0;
  for (const auto& of_warp : of_warps)
    sum += of_warp[own % kWidth][own / kWidth];
  y[matrix * columns + band + own] = Narrow<T>(sum / rows);
}

}  // namespace

template <BulkFloat T>
Result<bool> TryColumnMeans(const Reduction& plan, const T* x, T* y,
                            Stream& stream) {
  constexpr int kWidth = kPackWidth<T>, kBand = kWarp * kWidth;
  // More rows than this are worth sharing among blocks, if those are few.
  constexpr int64_t kFewRows = 256;
  const int64_t rows = plan.terms, columns = plan.reduced.loop(0).strides[0];
  if (plan.reduced.depth() != 1 || rows == 0 || columns % kWidth != 0 ||
      columns < kBand / 2 || !Pack<T, kWidth>::Aligns(x))
    return false;
  const int64_t bands = CeilDiv(columns, kBand),
                blocks = plan.outputs / columns * bands;
  if (rows > kFewRows && blocks < GpuStream::Of(stream).multiprocessors())
    return false;
  NotePath("packs of columns");
  TENON_TRY(Launch(stream, ColumnMeansKernel<T>, blocks, rows, columns,
                   static_cast<unsigned>(bands), x, y));
  return true;
}

template Result<bool> TryColumnMeans(const Reduction&, const Float16*, Float16*,
                                     Stream&);
template Result<bool> TryColumnMeans(const Reduction&, const BFloat16*,
                                     BFloat16*, Stream&);
template Result<bool> TryColumnMeans(const Reduction&, const float*, float*,
                                     Stream&);

}  // namespace tenon::cuda
