#include "ops/cuda/attention.h"

#include <algorithm>
#include <cmath>

#include "ops/cuda/any_array.h"
#include "ops/cuda/functions.h"
#include "ops/cuda/team.h"
#include "ops/shared/extremes.h"

namespace tenon::cuda {
namespace {

// A block takes some rows, which are the query vectors that share a sample's
// head of k and v, and some columns of their results. A warp has its own rows.
// While scoring each lane has a key, and afterwards some columns.
constexpr int kRowsOfWarp = 4, kRows = kRowsOfWarp * kWarpsInBlock,
              kKeys = kWarp;
// The elements of q and k that are staged at once.
constexpr int kSlab = 32;
// As many as keep the tiles within 48 KB of shared memory.
template <typename T>
constexpr int kColumnsOfLane = 16 / sizeof(Wide<T>);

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

template <typename T>
struct Work {
  Attention<T> given;
  AnyArray mask;
  HeadStrides mask_strides;
  int64_t mask_length;  // 1 stands for all keys.
  int64_t sharers;      // The heads of q for each of k.
  int64_t rows;         // Ordered by token and then by head.
  int64_t row_tiles;
  int64_t column_tiles;
};

template <typename T>
class Tile {
 public:
  using Number = Wide<T>;
  static constexpr int kColumns = kColumnsOfLane<T> * kWarp;

  __device__ explicit Tile(const Work<T>& work)
      : work_(work), given_(work.given), shape_(work.given.shape) {
    const int64_t band = blockIdx.x / work.column_tiles,
                  group = band / work.row_tiles;
    first_column_ = blockIdx.x % work.column_tiles * kColumns;
    first_row_ = band % work.row_tiles * kRows;
    sample_ = group / shape_.k.heads;
    head_ = group % shape_.k.heads;
    keys_ = given_.key_counts != nullptr ? given_.key_counts[sample_]
                                         : shape_.k.length;
    if (keys_ < 0 || keys_ > shape_.k.length) {
      given_.faults.Report(Fault::Kind::kCount, keys_, shape_.k.length);
      keys_ = 0;
    }
    window_ = given_.window.For(shape_.q.length, keys_);
    if (work.mask_length != 1) keys_ = std::min(keys_, work.mask_length);
    for (Number& top : tops_) top = kLowest<Number>;
  }

  __device__ void Attend() {
    const int64_t last_row =
        std::min<int64_t>(first_row_ + kRows, work_.rows) - 1;
    const KeyRange visible = {Visible(first_row_).begin, Visible(last_row).end};
    for (int64_t key = visible.begin; key < visible.end; key += kKeys) {
      Number weights[kRowsOfWarp] = {}, shrinkages[kRowsOfWarp];
      Multiply(key, weights);
      for (int i = 0; i < kRowsOfWarp; ++i) {
        const Number score =
            Adjust(Row(i), key + Lane(), weights[i], ScoreStage::kMasked);
        weights[i] = Weigh(i, score, shrinkages[i]);
      }
      AddValues(key, visible.end, weights, shrinkages);
    }
    Number totals[kRowsOfWarp];
    for (int i = 0; i < kRowsOfWarp; ++i) {
      totals[i] = CombineInWarp(totals_[i].sum, Plus());
      Store(i, totals[i]);
    }
    if (given_.scores != nullptr && first_column_ == 0) Report(totals);
  }

 private:
  __device__ static int Lane() { return threadIdx.x % kWarp; }
  __device__ static int RowInTile(int i) {
    return threadIdx.x / kWarp * kRowsOfWarp + i;
  }
  __device__ int64_t Row(int i) const { return first_row_ + RowInTile(i); }

  __device__ int64_t Offset(const HeadStrides& strides, int64_t row) const {
    return strides.Offset(sample_, head_ * work_.sharers + row % work_.sharers,
                          row / work_.sharers);
  }

  // All other keys are hidden from the row.
  __device__ KeyRange Visible(int64_t row) const {
    return window_.Visible(row / work_.sharers, keys_);
  }

  __device__ void Multiply(int64_t first_key,
                           Number (&scores)[kRowsOfWarp]) const {
    static_assert(kRows == kKeys && kSlab == kWarp);
    __shared__ Number queries[kRows][kSlab], keys[kKeys][kSlab + 1];
    for (int64_t first = 0; first < shape_.k.size; first += kSlab) {
      const int64_t element = first + Lane();
      for (int i = 0; i < kRowsOfWarp; ++i) {
        const int64_t key = first_key + RowInTile(i);
        const bool inside = element < shape_.k.size;
        queries[RowInTile(i)][Lane()] =
            inside && Row(i) < work_.rows
                ? Widen(given_.q[Offset(shape_.q, Row(i)) + element])
                : 0;
        keys[RowInTile(i)][Lane()] =
            inside && key < shape_.k.length
                ? Widen(
                      given_.k[shape_.k.Offset(sample_, head_, key) + element])
                : 0;
      }
      __syncthreads();
      for (int j = 0; j < kSlab; ++j) {
        for (int i = 0; i < kRowsOfWarp; ++i)
          scores[i] += queries[RowInTile(i)][j] * keys[Lane()][j];
      }
      __syncthreads();
    }
  }

  // Takes a product as far as `stage`, but not through the softmax.
  __device__ Number Adjust(int64_t row, int64_t key, Number product,
                           ScoreStage stage) const {
    Number score = product * static_cast<Number>(given_.scale);
    if (stage == ScoreStage::kScaled) return score;
    if (given_.softcap != 0)
      score = given_.softcap * std::tanh(score / given_.softcap);
    if (stage == ScoreStage::kCapped) return score;
    if (row >= work_.rows || !Visible(row).Contains(key))
      return kLowest<Number>;
    if (work_.mask.data == nullptr) return score;
    const auto entry = work_.mask.template Read<Number>(
        Offset(work_.mask_strides, row) + (work_.mask_length == 1 ? 0 : key));
    if (work_.mask.type == ElementType::kBool)
      return entry != 0 ? score : kLowest<Number>;
    const bool hides =
        given_.zero_rows == ZeroRows::kFullyMasked && entry == kLowest<Number>;
    return hides ? entry : score + entry;
  }

  // Returns the key's weight. `shrinkage` takes what the row has so far to the
  // same maximum.
  __device__ Number Weigh(int i, Number score, Number& shrinkage) {
    const Number top =
        std::fmax(tops_[i], CombineInWarp(score, MaxKeepingNan()));
    const Number base = top == kLowest<Number> ? 0 : top;
    const Number weight = std::exp(score - base);
    shrinkage = std::exp(tops_[i] - base);
    tops_[i] = top;
    totals_[i].Update(shrinkage, weight);
    return weight;
  }

  __device__ void AddValues(int64_t first_key, int64_t end_key,
                            const Number (&own_weights)[kRowsOfWarp],
                            const Number (&shrinkages)[kRowsOfWarp]) {
    __shared__ Number weights[kRows][kKeys], values[kKeys][kColumns];
    const AnyArray v = {given_.v, given_.v_type};
    for (int i = 0; i < kRowsOfWarp; ++i) {
      weights[RowInTile(i)][Lane()] = own_weights[i];
      const int64_t key = first_key + RowInTile(i);
      for (int j = Lane(); j < kColumns; j += kWarp) {
        const int64_t column = first_column_ + j;
        values[RowInTile(i)][j] =
            key < end_key && column < shape_.v.size
                ? v.Read<Number>(shape_.v.Offset(sample_, head_, key) + column)
                : 0;
      }
    }
    __syncthreads();
    for (int j = 0; j < kColumnsOfLane<T>; ++j) {
      if (first_column_ + j * kWarp >= shape_.v.size) continue;
      Number terms[kRowsOfWarp] = {};
      for (int key = 0; key < kKeys; ++key) {
        for (int i = 0; i < kRowsOfWarp; ++i)
          terms[i] +=
              weights[RowInTile(i)][key] * values[key][j * kWarp + Lane()];
      }
      for (int i = 0; i < kRowsOfWarp; ++i)
        sums_[i][j].Update(shrinkages[i], terms[i]);
    }
    __syncthreads();
  }

  // `total` is the sum of a row's weights.
  __device__ bool GivesZeros(Number total) const {
    return shape_.k.length == 0 ||
           (given_.zero_rows == ZeroRows::kFullyMasked && total == 0) ||
           (given_.zero_rows == ZeroRows::kAllNan && !(total > 0));
  }

  __device__ void Store(int i, Number total) const {
    for (int j = 0; j < kColumnsOfLane<T>; ++j) {
      const int64_t column = first_column_ + j * kWarp + Lane();
      if (Row(i) < work_.rows && column < shape_.v.size)
        given_.y[Offset(shape_.y, Row(i)) + column] =
            Narrow<T>(GivesZeros(total) ? 0 : sums_[i][j].sum / total);
    }
  }

  // Computes the scores again, now that each row's softmax is known.
  __device__ void Report(const Number (&totals)[kRowsOfWarp]) const {
    const int64_t length = shape_.k.length, per_head = shape_.q.length * length;
    const HeadStrides strides = {shape_.q.heads * per_head, per_head, length};
    for (int64_t first_key = 0; first_key < length; first_key += kKeys) {
      Number products[kRowsOfWarp] = {};
      Multiply(first_key, products);
      const int64_t key = first_key + Lane();
      for (int i = 0; i < kRowsOfWarp; ++i) {
        if (Row(i) >= work_.rows || key >= length) continue;
        Number score = Adjust(Row(i), key, products[i], given_.stage);
        if (given_.stage == ScoreStage::kNormalized)
          score = GivesZeros(totals[i])
                      ? 0
                      : std::exp(score - tops_[i]) / totals[i];
        given_.scores[Offset(strides, Row(i)) + key] = Narrow<T>(score);
      }
    }
  }

  const Work<T>& work_;
  const Attention<T>& given_;
  const AttentionShape& shape_;
  int64_t sample_;
  int64_t head_;
  int64_t first_row_;
  int64_t first_column_;
  int64_t keys_;  // Those after these are hidden from every row.
  KeyWindow window_;
  // For each of the warp's rows: the largest score so far, this lane's share of
  // the sum of the weights, and its columns of the sum of the weighted values.
  Number tops_[kRowsOfWarp];
  RunningSum<Number> totals_[kRowsOfWarp];
  RunningSum<Number> sums_[kRowsOfWarp][kColumnsOfLane<T>];
};

template <typename T>
__global__ void AttentionKernel(const __grid_constant__ Work<T> work) {
  Tile<T>(work).Attend();
}

}  // namespace

template <typename T>
Status Attention<T>::Run(Stream& stream) const {
  const bool reports = scores != nullptr && shape.k.length > 0;
  if (shape.k.heads == 0 || (shape.v.size == 0 && !reports)) return Ok();
  const int64_t sharers = shape.q.heads / shape.k.heads,
                rows = sharers * shape.q.length;
  const Work<T> work = {
      *this,
      AnyArray::Of(mask),
      mask != nullptr ? HeadStrides::Broadcasting(mask->shape())
                      : HeadStrides(),
      mask != nullptr && mask->rank() > 0 ? mask->shape().back() : 1,
      sharers,
      rows,
      CeilDiv(rows, kRows),
      std::max<int64_t>(CeilDiv(shape.v.size, Tile<T>::kColumns), 1)};
  return Launch(
      stream, AttentionKernel<T>,
      shape.k.batch * shape.k.heads * work.row_tiles * work.column_tiles, work);
}

template struct Attention<Float16>;
template struct Attention<BFloat16>;
template struct Attention<float>;
template struct Attention<double>;

}  // namespace tenon::cuda
