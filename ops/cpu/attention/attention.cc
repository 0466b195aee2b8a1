#include "ops/cpu/attention/attention.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "ops/cpu/attention/vector_product.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/gemm/pack.h"
#include "ops/cpu/normalize/softmax.h"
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
void SoftmaxWithSink(T sink, T* scores, int64_t count, ThreadPool& pool) {
  const T* top = std::max_element(scores, scores + count);
  const T beside_top = std::exp(sink - *top);
  Softmax({1, count, 1}, scores, scores, pool);
  const T share = 1 / (1 + beside_top * *top);
  for (int64_t i = 0; i < count; ++i) scores[i] *= share;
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
        std::byte* scratch, ThreadPool& pool, int64_t index)
      : plan_(plan),
        shape_(plan.shape_),
        operands_(operands),
        scratch_(scratch),
        pool_(pool),
        index_(index),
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
    for (int64_t i = 0; i < rows; ++i) {
      Normalize(first + i, scores + i * keys_, visible);
    }
    CombineValues(scores, rows, visible, outputs);
    for (int64_t i = 0; i < rows; ++i) {
      T* y = operands_.y + Offset(shape_.y, first + i);
      std::copy_n(outputs + i * shape_.v.size, shape_.v.size, y);
      if (keys_ > 0 && VisibleKeys(first + i) == 0) {
        std::fill_n(y, shape_.v.size, kNan<T>);
      }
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
           index_ * PackedElements<T>(shape_.k.size, keys_);
  }
  T* PackedValues() const {
    return plan_.packed_v_.In(scratch_) +
           index_ * PackedElements<T>(keys_, shape_.v.size);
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
    return std::max<int64_t>(
        row / sharers_ + *mask.causal_offset + 1 - mask.window, 0);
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

  // Turns a row's scores into the weights of its first `length` values.
  void Normalize(int64_t row, T* scores, int64_t length) const {
    const int64_t scored = ScoredKeys(row);
    const int64_t visible = VisibleKeys(row);
    const auto report = [&](ScoreStage stage, int64_t count, T rest) {
      if (operands_.scores == nullptr || operands_.stage != stage) return;
      const int64_t per_head = shape_.q.length * keys_;
      T* target = operands_.scores +
                  Offset({shape_.q.heads * per_head, per_head, keys_}, row);
      std::fill_n(std::copy_n(scores, count, target), keys_ - count, rest);
    };

    report(ScoreStage::kScaled, scored, 0);
    if (operands_.softcap != 0) {
      Softcap(operands_.softcap, scores, scored, pool_);
    }
    report(ScoreStage::kCapped, scored, 0);
    if (visible > 0) {
      ApplyMaskRow(operands_.mask, Offset(operands_.mask.strides, row), scores,
                   visible);
    }
    std::fill_n(scores, std::min(KeysBeforeWindow(row), visible), kHidden<T>);
    report(ScoreStage::kMasked, visible, kHidden<T>);
    if (operands_.sinks != nullptr && visible > 0) {
      SoftmaxWithSink(operands_.sinks[head_ * sharers_ + row % sharers_],
                      scores, visible, pool_);
    } else {
      Softmax({1, visible, 1}, scores, scores, pool_);
    }
    const bool undefined = visible == 0 || std::isnan(scores[0]);
    report(ScoreStage::kNormalized, visible, undefined ? kNan<T> : 0);
    std::fill(scores + visible, scores + length, 0);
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
  const int64_t index_;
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
  if (k.heads == 0) return plan;
  // With heads of size 0, no tensor bounds their number.
  TENON_TRY(
      CheckedBytes(kElementTypeOf<T>, {k.batch, shape.q.heads, shape.q.length})
          .status());
  plan.rows_ = shape.q.heads / k.heads * shape.q.length;
  if (plan.rows_ >= kFewestRowsToPack) {
    plan.block_rows_ = std::min(plan.rows_, kMostBlockRows);
    TENON_ASSIGN(plan.packed_k_,
                 scratch.Add<T>(
                     {k.batch, k.heads, PackedElements<T>(k.size, k.length)}));
    TENON_ASSIGN(plan.packed_v_,
                 scratch.Add<T>({k.batch, k.heads,
                                 PackedElements<T>(k.length, shape.v.size)}));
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
  if (block_rows_ > 1) {
    pool.ForEach(groups, [&](int64_t group, int /*thread*/) {
      Group(*this, operands, scratch, pool, group).Pack();
    });
  }
  // The last blocks see the most keys, so they start first.
  const int64_t blocks = CeilDiv(rows_, block_rows_);
  pool.ForEach(groups * blocks, [&](int64_t task, int thread) {
    Group(*this, operands, scratch, pool, task / blocks)
        .Attend(blocks - 1 - task % blocks, thread);
  });
}

template class AttentionPlan<float>;
template class AttentionPlan<double>;

}  // namespace tenon::cpu
