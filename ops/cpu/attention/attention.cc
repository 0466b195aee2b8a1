#include "ops/cpu/attention/attention.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "ops/cpu/attention/exponentiate.h"
#include "ops/cpu/attention/vector_product.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/gemm/pack.h"
#include "runtime/shape.h"
#include "runtime/tensor.h"

namespace tenon::cpu {
namespace {

// Fewer rows than this read k and v in less time than it takes to pack them.
constexpr int64_t kFewestRowsToPack = 9;

// The scores of this many rows against 2048 keys fit a 512 KiB cache.
constexpr int64_t kMostBlockRows = 8 * kTileRows;

template <typename T>
constexpr T kHidden = -std::numeric_limits<T>::infinity();
template <typename T>
constexpr T kNan = std::numeric_limits<T>::quiet_NaN();

// Whether threads take whole groups, and so use their packed keys and values
// while those are in the cache.
bool SharesOutGroups(int64_t groups, int threads) {
  return groups % threads == 0 || groups >= int64_t{8} * threads;
}

template <typename T>
void Softcap(T cap, T* scores, int64_t count, ThreadPool& pool) {
  for (int64_t i = 0; i < count; ++i) scores[i] /= cap;
  if constexpr (std::is_same_v<T, float>) {
    Tanh(scores, scores, count, pool);
  } else {
    for (int64_t i = 0; i < count; ++i) scores[i] = std::tanh(scores[i]);
  }
  for (int64_t i = 0; i < count; ++i) scores[i] *= cap;
}

template <typename T>
void ApplyMaskRow(const AttentionMask<T>& mask, int64_t offset, T* scores,
                  int64_t count) {
  const int64_t step = mask.row_length == 1 ? 0 : 1;
  if (mask.allowed != nullptr) {
    const bool* allowed = mask.allowed + offset;
    for (int64_t i = 0; i < count; ++i) {
      scores[i] = allowed[i * step] ? scores[i] : kHidden<T>;
    }
  } else if (mask.bias != nullptr) {
    const T* bias = mask.bias + offset;
    for (int64_t i = 0; i < count; ++i) scores[i] += bias[i * step];
  }
}

}  // namespace

// One sample's head of k and v, with the query vectors that attend to it. Those
// are its rows, ordered by token and then by head, so that a later row never
// sees fewer keys.
template <typename T>
class AttentionPlan<T>::Group {
 public:
  Group(const AttentionPlan& plan, const AttentionOperands<T>& operands,
        std::byte* scratch, ThreadPool& pool, int64_t index,
        int64_t packed_place)
      : plan_(plan),
        shape_(plan.shape_),
        operands_(operands),
        scratch_(scratch),
        pool_(pool),
        packed_place_(packed_place),
        sample_(index / shape_.k.heads),
        head_(index % shape_.k.heads),
        sharers_(shape_.q.heads / shape_.k.heads),
        keys_(shape_.k.length) {}

  void Pack() const {
    const int64_t last = plan_.rows_ - 1;
    PackPanels<T>({.data = Keys(),
                   .columns = ScoredKeys(last),
                   .run_length = shape_.k.size,
                   .row_stride = 1,
                   .column_stride = shape_.k.per_token},
                  PackedKeys());
    PackPanels<T>({.data = Values(),
                   .columns = shape_.v.size,
                   .run_length = VisibleKeys(last),
                   .row_stride = shape_.v.per_token,
                   .column_stride = 1},
                  PackedValues());
  }

  void Attend(int64_t block, int thread) const {
    const int64_t first = block * plan_.block_rows_;
    const int64_t rows = std::min(plan_.block_rows_, plan_.rows_ - first);
    const int64_t own_rows = thread * plan_.block_rows_;
    T* const scores = plan_.scores_.In(scratch_) + own_rows * keys_;
    T* const outputs = plan_.outputs_.In(scratch_) + own_rows * shape_.v.size;

    const int64_t visible = VisibleKeys(first + rows - 1);
    Score(first, rows, scores);
    T shares[kMostBlockRows];
    for (int64_t i = 0; i < rows; ++i)
      shares[i] = Weigh(first + i, scores + i * keys_, visible);
    CombineValues(scores, rows, visible, outputs);
    for (int64_t i = 0; i < rows; ++i) {
      const T* const sums = outputs + i * shape_.v.size;
      std::transform(sums, sums + shape_.v.size,
                     operands_.y + Offset(shape_.y, first + i),
                     [share = shares[i]](T sum) { return sum * share; });
    }
  }

 private:
  int64_t Offset(const HeadStrides& strides, int64_t row) const {
    return strides.Offset(sample_, head_ * sharers_ + row % sharers_,
                          row / sharers_);
  }

  // An empty tensor may have no address to count from.
  const T* Head(const T* data, const HeadLayout& layout) const {
    return keys_ > 0 ? data + layout.Offset(sample_, head_, 0) : nullptr;
  }
  const T* Keys() const { return Head(operands_.k, shape_.k); }
  const T* Values() const { return Head(operands_.v, shape_.v); }

  T* PackedKeys() const {
    return plan_.packed_k_.In(scratch_) +
           packed_place_ * PackedElements<T>(shape_.k.size, keys_);
  }
  T* PackedValues() const {
    return plan_.packed_v_.In(scratch_) +
           packed_place_ * PackedElements<T>(keys_, shape_.v.size);
  }

  // All keys from this one on are hidden from the row.
  int64_t VisibleKeys(int64_t row) const {
    const AttentionMask<T>& mask = operands_.mask;
    int64_t count = mask.key_counts ? mask.key_counts[sample_] : keys_;
    if (mask.row_length != 1) count = std::min(count, mask.row_length);
    if (mask.causal_offset) {
      count = std::min(count, row / sharers_ + *mask.causal_offset + 1);
    }
    return count;
  }

  int64_t KeysBeforeWindow(int64_t row) const {
    const AttentionMask<T>& mask = operands_.mask;
    if (mask.window <= 0 || !mask.causal_offset) return 0;
    // A row of padding has the window of the last real one.
    int64_t end = row / sharers_ + *mask.causal_offset + 1;
    if (mask.key_counts) end = std::min(end, mask.key_counts[sample_]);
    return std::max<int64_t>(end - mask.window, 0);
  }

  int64_t ScoredKeys(int64_t row) const {
    const bool reports_hidden =
        operands_.scores != nullptr && operands_.stage < ScoreStage::kMasked;
    return reports_hidden ? keys_ : VisibleKeys(row);
  }

  void Score(int64_t first, int64_t rows, T* scores) const {
    const int64_t keys = ScoredKeys(first + rows - 1);
    if (keys == 0) return;
    if (plan_.block_rows_ == 1) {
      return DotRows<T>({Keys(), keys, shape_.k.size, shape_.k.per_token},
                        operands_.q + Offset(shape_.q, first), operands_.scale,
                        scores);
    }
    const T* queries[kMostBlockRows];
    for (int64_t i = 0; i < rows; ++i) {
      queries[i] = operands_.q + Offset(shape_.q, first + i);
    }
    // A panel is read whole or not at all.
    const int64_t columns = std::min(RoundUp(keys, PanelFormatOf<T>().width),
                                     ScoredKeys(plan_.rows_ - 1));
    Multiply<T>({.rows = rows,
                 .columns = columns,
                 .runs = 1,
                 .run_length = shape_.k.size,
                 .a = queries,
                 .b = PackedKeys(),
                 .c = scores,
                 .c_stride = keys_,
                 .alpha = operands_.scale});
  }

  void Report(ScoreStage stage, int64_t row, const T* scores, int64_t count,
              T rest, T factor = 1) const {
    if (operands_.scores == nullptr || operands_.stage != stage) return;
    const int64_t per_head = shape_.q.length * keys_;
    T* target = operands_.scores +
                Offset({shape_.q.heads * per_head, per_head, keys_}, row);
    for (int64_t i = 0; i < keys_; ++i)
      target[i] = i < count ? factor * scores[i] : rest;
  }

  // Returns the row of the bias if that is still to be added, and else null.
  const T* Mask(int64_t row, T* scores, int64_t visible) const {
    const AttentionMask<T>& mask = operands_.mask;
    const int64_t offset = Offset(mask.strides, row),
                  before = KeysBeforeWindow(row);
    if (mask.bias != nullptr && mask.row_length != 1 && before == 0 &&
        operands_.scores == nullptr)
      return mask.bias + offset;
    ApplyMaskRow(mask, offset, scores, visible);
    std::fill_n(scores, std::min(before, visible), kHidden<T>);
    return nullptr;
  }

  // Turns a row's scores into weights for its first `length` values, and
  // returns the factor that normalises them.
  T Weigh(int64_t row, T* scores, int64_t length) const {
    const int64_t scored = ScoredKeys(row);
    const int64_t visible = VisibleKeys(row);
    Report(ScoreStage::kScaled, row, scores, scored, 0);
    if (operands_.softcap != 0) {
      Softcap(operands_.softcap, scores, scored, pool_);
    }
    Report(ScoreStage::kCapped, row, scores, scored, 0);
    const T* const bias = visible > 0 ? Mask(row, scores, visible) : nullptr;
    Report(ScoreStage::kMasked, row, scores, visible, kHidden<T>);

    T share = keys_ > 0 ? kNan<T> : 1;
    if (visible > 0) {
      auto [top, sum] = Exponentiate(scores, bias, visible);
      if (operands_.sinks != nullptr)
        sum +=
            std::exp(operands_.sinks[head_ * sharers_ + row % sharers_] - top);
      share = 1 / sum;
    }
    const bool undefined = std::isnan(share);
    Report(ScoreStage::kNormalized, row, scores, visible,
           undefined ? kNan<T> : 0, share);
    const bool zeroes = undefined && operands_.zeroes_nan;
    std::fill(scores + (zeroes ? 0 : visible), scores + length, 0);
    return zeroes ? 1 : share;
  }

  void CombineValues(const T* weights, int64_t rows, int64_t keys,
                     T* outputs) const {
    const int64_t size = shape_.v.size;
    if (plan_.block_rows_ == 1) {
      return CombineRows<T>({Values(), keys, size, shape_.v.per_token}, weights,
                            1, outputs);
    }
    const T* weight_rows[kMostBlockRows];
    for (int64_t i = 0; i < rows; ++i) weight_rows[i] = weights + i * keys_;
    // One panel at a time, since only its first `keys` rows take part.
    const int64_t packed_keys = VisibleKeys(plan_.rows_ - 1);
    const int64_t width = PanelFormatOf<T>().width;
    for (int64_t column = 0; column < size; column += width) {
      Multiply<T>({.rows = rows,
                   .columns = std::min(width, size - column),
                   .runs = 1,
                   .run_length = keys,
                   .a = weight_rows,
                   .b = PackedValues() + column * packed_keys,
                   .c = outputs + column,
                   .c_stride = size});
    }
  }

  const AttentionPlan& plan_;
  const AttentionShape& shape_;
  const AttentionOperands<T>& operands_;
  std::byte* const scratch_;
  ThreadPool& pool_;
  const int64_t packed_place_;  // Among the packed keys and values.
  const int64_t sample_;
  const int64_t head_;
  const int64_t sharers_;  // The heads of q in the group.
  const int64_t keys_;
};

template <typename T>
Result<AttentionPlan<T>> AttentionPlan<T>::Create(const AttentionShape& shape,
                                                  int threads,
                                                  ScratchLayout& scratch) {
  const HeadLayout& k = shape.k;
  AttentionPlan plan;
  plan.shape_ = shape;
  plan.threads_ = threads;
  if (k.heads == 0) return plan;
  // With heads of size 0, no tensor bounds their number.
  TENON_TRY(
      CheckedBytes(kElementTypeOf<T>, {k.batch, shape.q.heads, shape.q.length})
          .status());
  plan.rows_ = shape.q.heads / k.heads * shape.q.length;
  if (plan.rows_ >= kFewestRowsToPack) {
    plan.block_rows_ = std::min(plan.rows_, kMostBlockRows);
    const int64_t groups = k.batch * k.heads;
    const int64_t places = SharesOutGroups(groups, threads) ? threads : groups;
    TENON_ASSIGN(plan.packed_k_,
                 scratch.Add<T>({places, PackedElements<T>(k.size, k.length)}));
    TENON_ASSIGN(
        plan.packed_v_,
        scratch.Add<T>({places, PackedElements<T>(k.length, shape.v.size)}));
  }
  TENON_ASSIGN(plan.scores_,
               scratch.Add<T>({threads, plan.block_rows_, k.length}));
  TENON_ASSIGN(plan.outputs_,
               scratch.Add<T>({threads, plan.block_rows_, shape.v.size}));
  return plan;
}

template <typename T>
void AttentionPlan<T>::Run(const AttentionOperands<T>& operands,
                           std::byte* scratch, ThreadPool& pool) const {
  const bool reports = operands.scores != nullptr && shape_.k.length > 0;
  if (rows_ == 0 || (shape_.v.size == 0 && !reports)) return;
  const int64_t groups = shape_.k.batch * shape_.k.heads;
  const int64_t blocks = CeilDiv(rows_, block_rows_);
  if (SharesOutGroups(groups, threads_)) {
    return pool.ForEach(groups, [&](int64_t index, int thread) {
      const Group group(*this, operands, scratch, pool, index, thread);
      if (block_rows_ > 1) group.Pack();
      for (int64_t block = 0; block < blocks; ++block)
        group.Attend(block, thread);
    });
  }
  if (block_rows_ > 1) {
    pool.ForEach(groups, [&](int64_t group, int /*thread*/) {
      Group(*this, operands, scratch, pool, group, group).Pack();
    });
  }
  // The last blocks see the most keys, so they start first.
  pool.ForEach(groups * blocks, [&](int64_t task, int thread) {
    Group(*this, operands, scratch, pool, task / blocks, task / blocks)
        .Attend(blocks - 1 - task % blocks, thread);
  });
}

template class AttentionPlan<float>;
template class AttentionPlan<double>;

}  // namespace tenon::cpu
