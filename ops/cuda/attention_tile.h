// What the two attention kernels share: which rows and keys a block takes, and
// how results over some of the keys are merged.
//
// A row is a query vector. Those that share a sample's head of k and v are
// ordered by token and then by head, so a tile of them reads k and v once.

#ifndef TENON_OPS_CUDA_ATTENTION_TILE_H_
#define TENON_OPS_CUDA_ATTENTION_TILE_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/cuda/any_array.h"
#include "ops/cuda/attention.h"
#include "ops/cuda/launch.h"
#include "ops/shared/extremes.h"

namespace tenon::cuda {

// Only tiles of the smaller height have their keys split.
inline constexpr int kFewRows = 16, kManyRows = 64;
// Merging splits takes about as long as a block needs for so many key tiles.
inline constexpr int kUnsplitKeyTiles = 3;

struct TileShape {
  int rows;
  int keys;
  int columns;  // Of the result.
};

struct AttentionWork {
  Attention given;
  AnyArray mask;
  HeadStrides mask_strides;
  int mask_length;    // 1 stands for all keys.
  float hiding_bias;  // NaN if none hides its key.
  int group_size;     // The heads of q for each of k.
  int rows;
  // LaunchTiles sets the rest.
  unsigned row_tiles;
  unsigned column_tiles;
  unsigned splits;
};

using AttentionKernel = void (*)(AttentionWork);

// Whether tiles of kManyRows would leave much of the GPU idle.
bool PrefersFewRows(const AttentionWork& work, Stream& stream);

Status LaunchTiles(AttentionKernel kernel, TileShape tile, int threads,
                   size_t shared_bytes, AttentionWork work, Stream& stream);

bool SuitsTensorCores(const AttentionWork& work);
Status RunOnTensorCores(const AttentionWork& work, Stream& stream);

struct KeyInterval {
  __device__ bool Contains(int key) const { return begin <= key && key < end; }

  int begin;
  int end;
};

// What is subtracted from scores whose maximum is `top`.
template <typename Number>
__device__ Number SoftmaxBase(Number top) {
  return top == kLowest<Number> ? 0 : top;
}

// A row's result over some keys: its largest score, the sum of its weights, and
// four columns of the sum of its weighted values.
struct PartialResult {
  // In memory, a row has all its columns and then the other two.
  TENON_HOST_DEVICE static constexpr int Pitch(int columns) {
    return columns + 4;
  }

  __device__ static PartialResult At(const float* row, int column,
                                     int columns) {
    const auto softmax = Pack<float, 2>::At(row + columns);
    return {softmax.items[0], softmax.items[1],
            Pack<float, 4>::At(row + column)};
  }

  __device__ void Store(float* row, int column, int columns) const {
    sums.Store(row + column);
    if (column == 0) Pack<float, 2>{top, total}.Store(row + columns);
  }

  __device__ void Add(const PartialResult& other) {
    const float both = std::fmax(top, other.top), base = SoftmaxBase(both);
    const float own = std::exp(top - base), its = std::exp(other.top - base);
    top = both;
    total = own * total + its * other.total;
#pragma unroll
    for (int i = 0; i < 4; ++i)
      sums.items[i] = own * sums.items[i] + its * other.sums.items[i];
  }

  float top;
  float total;
  Pack<float, 4> sums;
};

// Rows count from the tile's first. Those past the last repeat it.
template <int kRows, int kKeys, int kColumns>
class AttentionTile {
 public:
  static constexpr TileShape kShape = {kRows, kKeys, kColumns};
  static constexpr int kPartPitch = PartialResult::Pitch(kColumns);

  __device__ explicit AttentionTile(const AttentionWork& work) : work_(work) {
    const unsigned splits = kRows == kFewRows ? work.splits : 1;
    const unsigned tile = blockIdx.x / splits, band = tile / work.column_tiles,
                   group = band / work.row_tiles;
    const auto heads = static_cast<unsigned>(work.given.shape.k.heads);
    first_column_ = tile % work.column_tiles * kColumns;
    // Under a causal mask the last rows take longest, so they start first.
    first_row_ = (work.row_tiles - 1 - band % work.row_tiles) * kRows;
    rows_ = std::min(work.rows - first_row_, int{kRows});
    sample_ = group / heads;
    head_ = group % heads;
    CountKeys();
    keys_ = {Visible(0).begin, Visible(rows_ - 1).end};
    if (splits > 1) TakeSplit(blockIdx.x % splits);
  }

  // Whether the keys ended before this block's turn.
  __device__ bool is_idle() const { return live_splits_ == 0; }
  __device__ bool is_split() const { return live_splits_ > 1; }
  __device__ int rows() const { return rows_; }
  __device__ int first_column() const { return first_column_; }
  __device__ KeyInterval keys() const { return keys_; }
  __device__ int mask_column() const { return mask_column_; }

  __device__ int64_t RowOffset(const HeadStrides& strides, int row) const {
    return strides.Offset(sample_, QueryHead(row), Token(row));
  }
  __device__ int64_t KeyOffset(const HeadStrides& strides, int key) const {
    return strides.Offset(sample_, head_, key);
  }

  // All other keys are hidden from the row.
  __device__ KeyInterval Visible(int row) const {
    const KeyWindow& window = work_.given.window;
    const KeyRange range =
        KeyWindow{first_query_, window.left, window.right}.Visible(Token(row),
                                                                   key_count_);
    return {static_cast<int>(range.begin), static_cast<int>(range.end)};
  }

  __device__ float Sink(int row) const {
    const AnyArray sinks = {work_.given.sinks, work_.given.type};
    if (sinks.data == nullptr) return 0;
    const int head = QueryHead(row);
    return sinks.type == ElementType::kFloat16 ? sinks.As<Float16, float>(head)
           : sinks.type == ElementType::kBFloat16
               ? sinks.As<BFloat16, float>(head)
               : sinks.As<float, float>(head);
  }

  // The reciprocal of the sum of a row's weights, or 0 if the row gives zeros.
  template <typename Number>
  __device__ Number Normalizer(Number top, Number total, float sink) const {
    const Attention& given = work_.given;
    if (given.shape.k.length == 0 ||
        (given.zero_rows == ZeroRows::kFullyMasked && total == 0) ||
        (given.zero_rows == ZeroRows::kAllNan && !(total > 0)))
      return 0;
    if (given.has_sinks) total += std::exp(sink - top);
    return 1 / total;
  }

  // The sums of a row that gives zeros are NaN if a value that it hides is.
  template <typename Number>
  __device__ static Number Normalized(Number sum, Number normalizer) {
    return normalizer == 0 ? 0 : sum * normalizer;
  }

  // Writes four columns of y.
  template <typename Number>
  __device__ void Store(int row, int column, const Number (&sums)[4],
                        Number normalizer) const {
    const Attention& given = work_.given;
    const int64_t first = RowOffset(given.shape.y, row) + first_column_;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (first_column_ + column + i < given.shape.y.size)
        AnyFloats{given.y, given.type}.Write(first + column + i,
                                             Normalized(sums[i], normalizer));
    }
  }

  // Takes this block's result to y, or to where MergeSplits finds it.
  __device__ void Deliver(int row, int column,
                          const PartialResult& result) const {
    if (is_split()) {
      result.Store(Part(blockIdx.x) + row * kPartPitch, column, kColumns);
    } else {
      Store(row, column, result);
    }
  }

  // Calls `take(row, column, sum)` for `count` results of the whole tile.
  template <typename Take>
  __device__ void Merge(const float* parts, int count, Take take) const {
    for (int i = threadIdx.x; i < rows_ * kColumns / 4; i += blockDim.x) {
      const int row = 4 * i / kColumns, column = 4 * i % kColumns;
      PartialResult sum = {kLowest<float>, 0, {}};
#pragma unroll 4
      for (int part = 0; part < count; ++part)
        sum.Add(PartialResult::At(parts + (part * kRows + row) * kPartPitch,
                                  column, kColumns));
      take(row, column, sum);
    }
  }

  // The last block to deliver merges all in the order of their keys, so the
  // result does not depend on which that is.
  __device__ void MergeSplits() const {
    __shared__ int earlier;
    const Attention& given = work_.given;
    const unsigned tile = blockIdx.x / work_.splits;
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      earlier = atomicAdd(InScratch(given.splits.arrivals) + tile, 1);
      __threadfence();
    }
    __syncthreads();
    if (earlier + 1 < live_splits_) return;
    Merge(Part(tile * work_.splits), live_splits_,
          [&](int row, int column, const PartialResult& sum) {
            Store(row, column, sum);
          });
  }

 private:
  __device__ unsigned Row(int row) const {
    return first_row_ + std::min(row, rows_ - 1);
  }
  __device__ int Token(int row) const { return Row(row) / work_.group_size; }
  __device__ int QueryHead(int row) const {
    return head_ * work_.group_size + Row(row) % work_.group_size;
  }

  __device__ void CountKeys() {
    const Attention& given = work_.given;
    int64_t count = given.shape.k.length;
    if (given.key_counts != nullptr) {
      count = given.key_counts[sample_];
      if (count < 0 || count > given.shape.k.length) {
        given.faults.Report(Fault::Kind::kCount, count, given.shape.k.length);
        count = 0;
      }
    }
    key_count_ = static_cast<int>(count);
    first_query_ = given.window.For(given.shape.q.length, count).offset;
    if (given.cached != nullptr) {
      const CachedKeys cached = given.cached[sample_];
      key_count_ = cached.count;
      first_query_ = cached.first_query;
      mask_column_ = cached.mask_column;
    }
    if (work_.mask_length != 1)
      key_count_ = std::min(key_count_, work_.mask_length - mask_column_);
  }

  // Shares out the keys that there are now, in whole tiles.
  __device__ void TakeSplit(unsigned split) {
    const unsigned tiles = (keys_.end - keys_.begin + kKeys - 1) / kKeys;
    const unsigned each = tiles <= kUnsplitKeyTiles
                              ? kUnsplitKeyTiles
                              : (tiles + work_.splits - 1) / work_.splits;
    const unsigned live = std::max((tiles + each - 1) / each, 1U);
    live_splits_ = split < live ? live : 0;
    if (split >= live) return;
    keys_.begin += split * each * kKeys;
    if (split + 1 < live) keys_.end = keys_.begin + each * kKeys;
  }

  __device__ void Store(int row, int column,
                        const PartialResult& result) const {
    Store(row, column, result.sums.items,
          Normalizer(result.top, result.total, Sink(row)));
  }

  template <typename T>
  __device__ T* InScratch(ScratchArray<T> array) const {
    return reinterpret_cast<T*>(work_.given.scratch + array.offset);
  }
  __device__ float* Part(unsigned block) const {
    return InScratch(work_.given.splits.parts) + block * kRows * kPartPitch;
  }

  const AttentionWork& work_;
  int sample_;
  int head_;
  int first_row_;
  int rows_;
  int first_column_;
  int key_count_;  // Those after these are hidden from every row.
  int first_query_;
  int mask_column_ = 0;
  int live_splits_ = 1;
  KeyInterval keys_;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_ATTENTION_TILE_H_
