#include "ops/cuda/attention.h"

#include <algorithm>
#include <cmath>
#include <concepts>

#include "ops/cuda/attention_tile.h"
#include "ops/cuda/functions.h"
#include "ops/cuda/tensor_core.h"

namespace tenon::cuda {
namespace {

// Kahan's sum, whose error does not grow with the number of terms.
template <typename Number>
struct RunningSum {
  // sum = factor * sum + term
  __device__ void Update(Number factor, Number term) {
    const Number before = sum * factor, addend = term + lost * factor;
    sum = before + addend;
    lost = std::isfinite(sum) ? addend - (sum - before) : 0;
  }

  Number sum = 0;
  Number lost = 0;
};

// The keys and the columns of a tile, and the elements of q and k that are
// staged at once.
constexpr int kSide = 64;
// So many threads share some rows. Each has four of their keys while scoring,
// and afterwards four of their columns.
constexpr int kLanesOfRow = kSide / 4;

// Attention of any types and sizes, without tensor cores.
template <typename Number, int kRows>
class GeneralAttention {
 public:
  using Tile = AttentionTile<kRows, kSide, kSide>;
  static constexpr int kWidth = kPackWidth<Number>;
  // The padding puts neighbouring lines on different banks.
  using Line = Number[kSide + kWidth];
  struct Shared {
    Line queries[kRows];
    Line keys[kSide];
    Line values[kSide];
    Line weights[kRows];  // Until they are known, the mask.
  };

  __device__ __forceinline__ static void Run(const AttentionWork& work) {
    const Tile tile(work);
    if (!tile.is_idle()) GeneralAttention(work, tile).Attend();
  }

 private:
  static constexpr int kOwnRows = kRows * kLanesOfRow / kBlock;
  using Numbers = Pack<Number, kWidth>;
  using Block = Number[kOwnRows][4];

  __device__ GeneralAttention(const AttentionWork& work, const Tile& tile)
      : work_(work), given_(work.given), tile_(tile) {
#pragma unroll
    for (int i = 0; i < kOwnRows; ++i) {
      tops_[i] = kLowest<Number>;
      visible_[i] = tile.Visible(Row(i));
    }
  }

  __device__ static Shared& shared() { return *DynamicShared<Shared>(); }
  __device__ static int Lane() { return threadIdx.x % kLanesOfRow; }
  __device__ static int Key(int j) { return j * kLanesOfRow + Lane(); }
  __device__ static int Row(int i) {
    return threadIdx.x / kLanesOfRow * kOwnRows + i;
  }

  template <typename Combine>
  __device__ static Number AcrossRow(Number value, Combine combine) {
#pragma unroll
    for (int gap = kLanesOfRow / 2; gap > 0; gap /= 2)
      value = combine(value, __shfl_xor_sync(kWholeWarp, value, gap));
    return value;
  }

  __device__ __forceinline__ void Attend() {
    const KeyInterval keys = tile_.keys();
    for (int key = keys.begin; key < keys.end; key += kSide) {
      const int count = std::min(keys.end - key, int{kSide});
      Stage(shared().values, {given_.v, given_.v_type}, count,
            given_.shape.v.size - tile_.first_column(), [&](int line) {
              return tile_.KeyOffset(given_.shape.v, key + line) +
                     tile_.first_column();
            });
      Block scores = {};
      Score(key, count, key == keys.begin, ScoreStage::kMasked, scores);
      Number shrinkages[kOwnRows];
#pragma unroll
      for (int i = 0; i < kOwnRows; ++i) shrinkages[i] = Weigh(i, scores[i]);
      __syncwarp();
      AddValues(count, shrinkages);
      __syncthreads();
    }
    Finish();
  }

  // Starts to copy some lines of so many elements to shared memory, with zeros
  // for the rest. A line starts at `offset(line)`.
  template <int kLines, typename Offset>
  __device__ __forceinline__ static void Stage(Line (&target)[kLines],
                                               AnyArray source, int lines,
                                               int64_t length, Offset offset,
                                               int step = 1) {
    constexpr int kPacks = kSide / kWidth;
    const bool is_native = source.type == kElementTypeOf<Number> && step == 1;
    const int column = threadIdx.x % kPacks * kWidth;
#pragma unroll 1
    for (int line = threadIdx.x / kPacks; line < kLines;
         line += kBlock / kPacks) {
      Number* const to = &target[line][column];
      if (line >= lines || column >= length) {
        Numbers{}.Store(to);
        continue;
      }
      const int64_t first = offset(line) + column * step;
      const Number* const from = static_cast<const Number*>(source.data);
      if (is_native && column + kWidth <= length &&
          Numbers::Aligns(from + first)) {
        CopyAsync(to, from + first);
        continue;
      }
#pragma unroll 1
      for (int i = 0; i < kWidth; ++i)
        to[i] = column + i < length ? source.Read<Number>(first + i * step) : 0;
    }
  }

  // Takes the scores of `count` keys as far as `stage`, but not through the
  // softmax.
  __device__ __forceinline__ void Score(int first_key, int count, bool is_first,
                                        ScoreStage stage, Block& scores) const {
    if (work_.mask.data != nullptr) {
      const int step = work_.mask_length == 1 ? 0 : 1;
      const int column = step * (tile_.mask_column() + first_key);
      Stage(
          shared().weights, work_.mask, kRows,
          step == 0 ? kSide : work_.mask_length - column,
          [&](int row) {
            return tile_.RowOffset(work_.mask_strides, row) + column;
          },
          step);
    }
    Multiply(first_key, count, is_first, scores);
    ForEachScore(scores, [&](Number& score, int, int) {
      score *= static_cast<Number>(given_.scale);
    });
    if (stage == ScoreStage::kScaled) return;
    if (const Number cap = given_.softcap; cap != 0) {
      ForEachScore(scores, [&](Number& score, int, int) {
        score = cap * std::tanh(score / cap);
      });
    }
    if (stage == ScoreStage::kCapped) return;
    if (work_.mask.data != nullptr) {
      const bool is_bool = work_.mask.type == ElementType::kBool;
      ForEachScore(scores, [&](Number& score, int i, int key) {
        const Number entry = shared().weights[Row(i)][key];
        const bool hides = is_bool ? entry == 0 : entry <= work_.hiding_bias;
        score = hides ? kLowest<Number> : is_bool ? score : score + entry;
      });
    }
    ForEachScore(scores, [&](Number& score, int i, int key) {
      if (!visible_[i].Contains(first_key + key)) score = kLowest<Number>;
    });
  }

  template <typename Visit>
  __device__ __forceinline__ static void ForEachScore(Block& scores,
                                                      Visit visit) {
#pragma unroll
    for (int i = 0; i < kOwnRows * 4; ++i)
      visit(scores[i / 4][i % 4], i / 4, Key(i % 4));
  }

  // All that has been staged is there afterwards.
  __device__ __forceinline__ void Multiply(int first_key, int count,
                                           bool is_first, Block& scores) const {
    const AttentionShape& shape = given_.shape;
    for (int64_t first = 0; first == 0 || first < shape.k.size;
         first += kSide) {
      const int64_t rest = shape.k.size - first;
      if (first > 0) __syncthreads();
      if (is_first || shape.k.size > kSide) {
        Stage(shared().queries, {given_.q, given_.type}, kRows, rest,
              [&](int row) { return tile_.RowOffset(shape.q, row) + first; });
      }
      Stage(shared().keys, {given_.k, given_.type}, count, rest, [&](int line) {
        return tile_.KeyOffset(shape.k, first_key + line) + first;
      });
      CommitCopies();
      WaitForCopies<0>();
      __syncthreads();
      const auto length = static_cast<int>(std::min<int64_t>(rest, int{kSide}));
#pragma unroll 1
      for (int term = 0; term < length; term += kWidth) {
        Numbers keys[4];
#pragma unroll
        for (int j = 0; j < 4; ++j)
          keys[j] = Numbers::At(&shared().keys[Key(j)][term]);
#pragma unroll
        for (int i = 0; i < kOwnRows; ++i) {
          const auto query = Numbers::At(&shared().queries[Row(i)][term]);
#pragma unroll
          for (int n = 0; n < 4 * kWidth; ++n)
            scores[i][n % 4] += query.items[n / 4] * keys[n % 4].items[n / 4];
        }
      }
    }
  }

  // Leaves a row's weights in shared memory. Returns the factor that takes what
  // the row has so far to the same maximum.
  __device__ __forceinline__ Number Weigh(int i, const Number (&scores)[4]) {
    const auto larger = [](Number a, Number b) { return std::fmax(a, b); };
    Number top = tops_[i], total = 0;
#pragma unroll
    for (int j = 0; j < 4; ++j) top = larger(top, scores[j]);
    top = AcrossRow(top, larger);
    const Number base = SoftmaxBase(top), shrinkage = std::exp(tops_[i] - base);
#pragma unroll
    for (int j = 0; j < 4; ++j)
      total += shared().weights[Row(i)][Key(j)] = std::exp(scores[j] - base);
    tops_[i] = top;
    totals_[i].Update(shrinkage, total);
    return shrinkage;
  }

  __device__ __forceinline__ void AddValues(
      int count, const Number (&shrinkages)[kOwnRows]) {
    Block terms = {};
#pragma unroll 1
    for (int key = 0; key < count; key += kWidth) {
      Numbers weights[kOwnRows];
#pragma unroll
      for (int i = 0; i < kOwnRows; ++i)
        weights[i] = Numbers::At(&shared().weights[Row(i)][key]);
#pragma unroll
      for (int pack = 0; pack < 4; ++pack) {
        const int own = pack * kWidth / 4, column = pack * kWidth % 4;
        const auto values =
            Numbers::At(&shared().values[key + own][4 * Lane() + column]);
#pragma unroll
        for (int n = 0; n < kOwnRows * kWidth; ++n)
          terms[n / kWidth][column + n % kWidth] +=
              weights[n / kWidth].items[own] * values.items[n % kWidth];
      }
    }
#pragma unroll
    for (int n = 0; n < kOwnRows * 4; ++n)
      sums_[n / 4][n % 4].Update(shrinkages[n / 4], terms[n / 4][n % 4]);
  }

  __device__ __forceinline__ void Finish() const {
    Number normalizers[kOwnRows];
#pragma unroll
    for (int i = 0; i < kOwnRows; ++i) {
      const Number total = AcrossRow(totals_[i].sum, Plus());
      const Number sums[4] = {sums_[i][0].sum, sums_[i][1].sum, sums_[i][2].sum,
                              sums_[i][3].sum};
      if constexpr (std::same_as<Number, float> && kRows == kFewRows) {
        if (tile_.is_split()) {
          if (Row(i) < tile_.rows())
            tile_.Deliver(
                Row(i), 4 * Lane(),
                {tops_[i], total, {sums[0], sums[1], sums[2], sums[3]}});
          return tile_.MergeSplits();
        }
      }
      normalizers[i] = tile_.Normalizer(tops_[i], total, tile_.Sink(Row(i)));
      if (Row(i) < tile_.rows())
        tile_.Store(Row(i), 4 * Lane(), sums, normalizers[i]);
    }
    if constexpr (kRows == kFewRows) {
      if (given_.scores != nullptr && tile_.first_column() == 0)
        Report(normalizers);
    }
  }

  // Computes the scores again, now that each row's softmax is known.
  __device__ __forceinline__ void Report(
      const Number (&normalizers)[kOwnRows]) const {
    const AttentionShape& shape = given_.shape;
    const auto length = static_cast<int>(shape.k.length);
    const int64_t per_head = shape.q.length * length;
    const HeadStrides strides = {shape.q.heads * per_head, per_head, length};
    for (int first = 0; first < length; first += kSide) {
      Block scores = {};
      Score(first, std::min(length - first, int{kSide}), first == 0,
            given_.stage, scores);
      ForEachScore(scores, [&](Number score, int i, int key) {
        if (Row(i) >= tile_.rows() || first + key >= length) return;
        if (given_.stage == ScoreStage::kNormalized)
          score = Tile::Normalized(std::exp(score - tops_[i]), normalizers[i]);
        AnyFloats{given_.scores, given_.type}.Write(
            tile_.RowOffset(strides, Row(i)) + first + key, score);
      });
      __syncthreads();
    }
  }

  const AttentionWork& work_;
  const Attention& given_;
  const Tile& tile_;
  // For each of the thread's rows: the largest score so far, its share of the
  // sum of the weights, and its columns of the sum of the weighted values.
  Number tops_[kOwnRows];
  RunningSum<Number> totals_[kOwnRows];
  RunningSum<Number> sums_[kOwnRows][4];
  KeyInterval visible_[kOwnRows];
};

template <typename Number, int kRows>
__global__ void __launch_bounds__(kBlock, 2)
    GeneralAttentionKernel(const __grid_constant__ AttentionWork work) {
  GeneralAttention<Number, kRows>::Run(work);
}

template <typename Number, int kRows>
Status RunGeneral(const AttentionWork& work, Stream& stream) {
  using Kernel = GeneralAttention<Number, kRows>;
  NotePath("general");
  return LaunchTiles(GeneralAttentionKernel<Number, kRows>,
                     Kernel::Tile::kShape, kBlock,
                     sizeof(typename Kernel::Shared), work, stream);
}

// Splits aim at so many blocks in all, which keeps the memory busy.
int MostSplitBlocks(Stream& stream) {
  return 4 * GpuStream::Of(stream).multiprocessors();
}

int64_t RowTiles(const AttentionShape& shape, int tile_rows) {
  if (shape.k.heads == 0) return 0;
  const int64_t rows = shape.q.heads / shape.k.heads * shape.q.length;
  return shape.k.batch * shape.k.heads * CeilDiv(rows, tile_rows);
}

}  // namespace

KeySplits KeySplits::Plan(const AttentionShape& shape, Stream& stream,
                          ScratchLayout& scratch) {
  const int blocks = MostSplitBlocks(stream), most_tiles = blocks / 2;
  if (shape.k.length <= kUnsplitKeyTiles * kSide ||
      RowTiles(shape, kFewRows) > most_tiles)
    return {};
  // Enough for either kernel, since the choice depends on addresses.
  const int64_t size = std::max(shape.k.size, shape.v.size);
  const int columns = size <= 64 ? 64 : size <= 128 ? 128 : 256;
  const size_t part = sizeof(float) * kFewRows * PartialResult::Pitch(columns);
  return {most_tiles,
          {scratch.AddBytes(most_tiles * sizeof(int)).offset},
          {scratch.AddBytes(blocks * part).offset}};
}

bool PrefersFewRows(const AttentionWork& work, Stream& stream) {
  return work.rows <= kFewRows || 2 * RowTiles(work.given.shape, kManyRows) <
                                      GpuStream::Of(stream).multiprocessors();
}

Status LaunchTiles(AttentionKernel kernel, TileShape tile, int threads,
                   size_t shared_bytes, AttentionWork work, Stream& stream) {
  // One block reads the results of all.
  constexpr int64_t kMostSplits = 32;
  const Attention& given = work.given;
  work.row_tiles = CeilDiv(work.rows, tile.rows);
  work.column_tiles =
      std::max<int64_t>(CeilDiv(given.shape.v.size, tile.columns), 1);
  work.splits = 1;
  const int64_t tiles = RowTiles(given.shape, tile.rows) * work.column_tiles,
                key_tiles = CeilDiv(given.shape.k.length, tile.keys);
  if (tile.rows == kFewRows && tiles > 0 && tiles <= given.splits.most_tiles &&
      key_tiles > kUnsplitKeyTiles) {
    NotePath("split keys");
    work.splits =
        std::min({MostSplitBlocks(stream) / tiles, key_tiles, kMostSplits});
    if (!given.counters_are_zero) {
      TENON_TRY(Check(
          cudaMemsetAsync(given.splits.arrivals.In(given.scratch), 0,
                          tiles * sizeof(int), GpuStream::Of(stream).handle()),
          "clear counters"));
    }
  }
  return Launch(stream, kernel, {tiles * work.splits, threads, shared_bytes},
                work);
}

Status Attention::Run(Stream& stream) const {
  const bool reports = scores != nullptr && shape.k.length > 0;
  if (shape.k.heads == 0 || (shape.v.size == 0 && !reports)) return Ok();
  const int64_t group_size = shape.q.heads / shape.k.heads,
                rows = group_size * shape.q.length;
  const int64_t mask_length =
      mask != nullptr && mask->rank() > 0 ? mask->shape().back() : 1;
  // Kernels count in 32 bits.
  if (std::max({rows, shape.q.heads, shape.k.length, shape.v.size,
                mask_length}) > 1 << 30)
    return Unsupported("an attention has over 2^30 queries, keys or columns");
  AttentionWork work = {
      .given = *this,
      .mask = AnyArray::Of(mask),
      .mask_strides = mask != nullptr ? HeadStrides::Broadcasting(mask->shape())
                                      : HeadStrides(),
      .mask_length = static_cast<int>(mask_length),
      .hiding_bias = zero_rows == ZeroRows::kFullyMasked
                         ? hiding_bias
                         : std::numeric_limits<float>::quiet_NaN(),
      .group_size = static_cast<int>(group_size),
      .rows = static_cast<int>(rows)};
  if (SuitsTensorCores(work)) return RunOnTensorCores(work, stream);
  if (reports || type == ElementType::kFloat64) work.given.splits = {};
  if (type == ElementType::kFloat64)
    return RunGeneral<double, kFewRows>(work, stream);
  return reports || PrefersFewRows(work, stream)
             ? RunGeneral<float, kFewRows>(work, stream)
             : RunGeneral<float, kManyRows>(work, stream);
}

}  // namespace tenon::cuda
