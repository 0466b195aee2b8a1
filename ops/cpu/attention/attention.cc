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
#include "runtime/base/shape.h"
#include "runtime/tensor.h"

namespace tenon::cpu {
namespace {

// Fewer rows than this read k and v in less time than it takes to pack them.
constexpr int64_t kFewestRowsToPack = 9;

// The scores of this many rows against 2048 keys fit a 512 KiB cache.
constexpr int64_t kMostBlockRows = 8 * kTileRows;

// Weighted values are summed in T over this many keys, and those sums in
// double, so that the error does not grow with the keys.
constexpr int64_t kBandKeys = 512;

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
    Tanh({scores, scores, count, pool});
  } else {
    for (int64_t i = 0; i < count; ++i) scores[i] = std::tanh(scores[i]);
  }
  for (int64_t i = 0; i < count; ++i) scores[i] *= cap;
}

// `offset` is that of the first score's entry in the mask.
template <typename T>
void ApplyMaskRow(const AttentionMask<T>& mask, int64_t offset, T hiding,
                  T* scores, int64_t count) {
  const int64_t step = mask.row_length == 1 ? 0 : 1;
  if (mask.allowed != nullptr) {
    const bool* allowed = mask.allowed + offset;
    for (int64_t i = 0; i < count; ++i) {
      scores[i] = allowed[i * step] ? scores[i] : kHidden<T>;
    }
  } else if (mask.bias != nullptr) {
    const T* bias = mask.bias + offset;
    for (int64_t i = 0; i < count; ++i) {
      const T addend = bias[i * step];
      scores[i] = addend <= hiding ? kHidden<T> : scores[i] + addend;
    }
  }
}

}  // namespace

// One sample's head of k and v, with the query vectors that attend to it. Those
// are its rows, ordered by token and then by head, so that a later row's window
// never lies before an earlier one's. Scores are indexed by key.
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
        group_size_(shape_.q.heads / shape_.k.heads),
        keys_(shape_.k.length) {
    const AttentionMask<T>& mask = operands.mask;
    unmasked_keys_ = mask.key_counts ? mask.key_counts[sample_] : keys_;
    window_ = mask.window.For(shape_.q.length, unmasked_keys_);
    if (mask.row_length != 1)
      unmasked_keys_ = std::min(unmasked_keys_, mask.row_length);
    packed_ = Visible(0, plan.rows_);
  }

  void Pack() const {
    const KeyRange scored = Scored(packed_);
    if (scored.size() == 0) return;
    PackPanels<T>({.data = Key(scored.begin),
                   .columns = scored.size(),
                   .run_length = shape_.k.size,
                   .row_stride = 1,
                   .column_stride = shape_.k.per_token},
                  PackedKeys());
    PackPanels<T>({.data = Value(packed_.begin),
                   .columns = shape_.v.size,
                   .run_length = packed_.size(),
                   .row_stride = shape_.v.per_token,
                   .column_stride = 1},
                  PackedValues());
  }

  void Attend(int64_t block, int thread) const {
    const int64_t first = block * plan_.block_rows_;
    const int64_t rows = std::min(plan_.block_rows_, plan_.rows_ - first);
    const int64_t own_rows = thread * plan_.block_rows_;
    const int64_t size = shape_.v.size;
    T* const scores = plan_.scores_.In(scratch_) + own_rows * keys_;
    T* const outputs = plan_.outputs_.In(scratch_) + own_rows * size;

    const KeyRange keys = Visible(first, rows);
    Score(first, rows, Scored(keys), scores);
    T factors[kMostBlockRows];
    for (int64_t i = 0; i < rows; ++i)
      factors[i] = Weigh(first + i, scores + i * keys_, keys);
    if (keys.size() <= kBandKeys) {
      CombineValues(scores, rows, keys, outputs);
    } else {
      CombineInBands(scores, rows, keys, outputs,
                     plan_.totals_.In(scratch_) + own_rows * size);
    }
    for (int64_t i = 0; i < rows; ++i) {
      const T* const sums = outputs + i * size;
      T* const y = operands_.y + Offset(shape_.y, first + i);
      // A fully masked row's sums are NaN if a value that it hides is.
      if (factors[i] == 0) {
        std::fill_n(y, size, 0);
      } else {
        std::transform(sums, sums + size, y,
                       [factor = factors[i]](T sum) { return sum * factor; });
      }
    }
  }

 private:
  int64_t Offset(const HeadStrides& strides, int64_t row) const {
    return strides.Offset(sample_, head_ * group_size_ + row % group_size_,
                          row / group_size_);
  }

  const T* Key(int64_t key) const {
    return operands_.k + shape_.k.Offset(sample_, head_, key);
  }
  const T* Value(int64_t key) const {
    return operands_.v + shape_.v.Offset(sample_, head_, key);
  }

  T* PackedKeys() const {
    return plan_.packed_k_.In(scratch_) +
           packed_place_ * PackedElements<T>(shape_.k.size, keys_);
  }
  T* PackedValues() const {
    return plan_.packed_v_.In(scratch_) +
           packed_place_ * PackedElements<T>(keys_, shape_.v.size);
  }

  // All other keys are hidden from the row.
  KeyRange Visible(int64_t row) const {
    return window_.Visible(row / group_size_, unmasked_keys_);
  }
  KeyRange Visible(int64_t first, int64_t rows) const {
    return {Visible(first).begin, Visible(first + rows - 1).end};
  }

  KeyRange Scored(KeyRange visible) const {
    const bool reports_hidden =
        operands_.scores != nullptr && operands_.stage < ScoreStage::kMasked;
    return reports_hidden ? KeyRange{0, keys_} : visible;
  }

  void Score(int64_t first, int64_t rows, KeyRange keys, T* scores) const {
    if (keys.size() == 0) return;
    if (plan_.block_rows_ == 1) {
      return DotRows<T>(
          {Key(keys.begin), keys.size(), shape_.k.size, shape_.k.per_token},
          operands_.q + Offset(shape_.q, first), operands_.scale,
          scores + keys.begin);
    }
    const T* queries[kMostBlockRows];
    for (int64_t i = 0; i < rows; ++i) {
      queries[i] = operands_.q + Offset(shape_.q, first + i);
    }
    // A panel is read whole or not at all.
    const KeyRange packed = Scored(packed_);
    const int64_t width = PanelFormatOf<T>().width;
    const int64_t begin = (keys.begin - packed.begin) / width * width;
    const int64_t end =
        std::min(RoundUp(keys.end - packed.begin, width), packed.size());
    Multiply<T>({.rows = rows,
                 .columns = end - begin,
                 .runs = 1,
                 .run_length = shape_.k.size,
                 .a = queries,
                 .b = PackedKeys() + begin * shape_.k.size,
                 .c = scores + packed.begin + begin,
                 .c_stride = keys_,
                 .alpha = operands_.scale});
  }

  void Report(ScoreStage stage, int64_t row, const T* scores, KeyRange keys,
              T rest, T factor = 1) const {
    if (operands_.scores == nullptr || operands_.stage != stage) return;
    const int64_t per_head = shape_.q.length * keys_;
    T* target = operands_.scores +
                Offset({shape_.q.heads * per_head, per_head, keys_}, row);
    for (int64_t i = 0; i < keys_; ++i)
      target[i] = keys.Contains(i) ? factor * scores[i] : rest;
  }

  T HidingBias() const {
    return operands_.zero_rows == ZeroRows::kFullyMasked
               ? operands_.mask.hiding_bias
               : kNan<T>;
  }

  // Returns the bias of the visible keys if that is still to be added, and else
  // null.
  const T* Mask(int64_t row, T* scores, KeyRange visible) const {
    if (visible.size() == 0) return nullptr;
    const AttentionMask<T>& mask = operands_.mask;
    const bool repeats = mask.row_length == 1;
    const int64_t offset =
        Offset(mask.strides, row) + (repeats ? 0 : visible.begin);
    if (mask.bias != nullptr && !repeats && operands_.scores == nullptr)
      return mask.bias + offset;
    ApplyMaskRow(mask, offset, HidingBias(), scores + visible.begin,
                 visible.size());
    return nullptr;
  }

  // Turns the visible scores into exponentials, and returns the reciprocal of
  // their sum. That is 0 for a fully masked row that gives zeros.
  T Normalizer(int64_t row, T* scores, const T* bias, KeyRange visible) const {
    const bool is_defined =
        keys_ == 0 || operands_.zero_rows == ZeroRows::kFullyMasked;
    const T if_masked = is_defined ? 0 : kNan<T>;
    if (visible.size() == 0) return if_masked;
    auto [top, sum] = Exponentiate(scores + visible.begin, bias, HidingBias(),
                                   visible.size());
    if (sum == 0) return if_masked;
    if (operands_.sinks != nullptr)
      sum += std::exp(operands_.sinks[head_ * group_size_ + row % group_size_] -
                      top);
    return 1 / sum;
  }

  // Turns a row's scores into weights for the values of its block's `keys`, and
  // returns the factor that normalises them.
  T Weigh(int64_t row, T* scores, KeyRange keys) const {
    const KeyRange visible = Visible(row);
    const KeyRange scored = Scored(visible);
    Report(ScoreStage::kScaled, row, scores, scored, 0);
    if (operands_.softcap != 0) {
      Softcap(operands_.softcap, scores + scored.begin, scored.size(), pool_);
    }
    Report(ScoreStage::kCapped, row, scores, scored, 0);
    const T* const bias = Mask(row, scores, visible);
    Report(ScoreStage::kMasked, row, scores, visible, kHidden<T>);

    const T factor = Normalizer(row, scores, bias, visible);
    const bool undefined = std::isnan(factor);
    Report(ScoreStage::kNormalized, row, scores, visible,
           undefined ? kNan<T> : 0, factor);
    const bool zeroes = undefined && operands_.zero_rows == ZeroRows::kAllNan;
    std::fill(scores + keys.begin, scores + visible.begin, 0);
    std::fill(scores + (zeroes ? visible.begin : visible.end),
              scores + keys.end, 0);
    return zeroes ? 1 : factor;
  }

  void CombineValues(const T* weights, int64_t rows, KeyRange keys,
                     T* outputs) const {
    const int64_t size = shape_.v.size;
    if (keys.size() == 0) {
      std::fill_n(outputs, rows * size, 0);
      return;
    }
    if (plan_.block_rows_ == 1) {
      return CombineRows<T>(
          {Value(keys.begin), keys.size(), size, shape_.v.per_token},
          weights + keys.begin, 1, outputs);
    }
    const T* weight_rows[kMostBlockRows];
    for (int64_t i = 0; i < rows; ++i)
      weight_rows[i] = weights + i * keys_ + keys.begin;
    // One panel at a time, since only some of its rows take part.
    const PanelFormat format = PanelFormatOf<T>();
    for (int64_t column = 0; column < size; column += format.width) {
      const int64_t columns = std::min(format.width, size - column);
      const T* const panel = PackedValues() + column * packed_.size();
      Multiply<T>({.rows = rows,
                   .columns = columns,
                   .runs = 1,
                   .run_length = keys.size(),
                   .a = weight_rows,
                   .b = panel + (keys.begin - packed_.begin) *
                                    RoundUp(columns, format.lanes),
                   .c = outputs + column,
                   .c_stride = size});
    }
  }

  void CombineInBands(const T* weights, int64_t rows, KeyRange keys, T* outputs,
                      double* totals) const {
    const int64_t count = rows * shape_.v.size;
    std::fill_n(totals, count, 0);
    for (int64_t key = keys.begin; key < keys.end; key += kBandKeys) {
      CombineValues(weights, rows, {key, std::min(key + kBandKeys, keys.end)},
                    outputs);
      for (int64_t i = 0; i < count; ++i) totals[i] += outputs[i];
    }
    std::copy_n(totals, count, outputs);
  }

  const AttentionPlan& plan_;
  const AttentionShape& shape_;
  const AttentionOperands<T>& operands_;
  std::byte* const scratch_;
  ThreadPool& pool_;
  const int64_t packed_place_;  // Among the packed keys and values.
  const int64_t sample_;
  const int64_t head_;
  const int64_t group_size_;  // The heads of q in the group.
  const int64_t keys_;
  int64_t unmasked_keys_;  // The keys after these are hidden from every row.
  KeyWindow window_;
  KeyRange packed_;  // What any row sees.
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
  if (k.length > kBandKeys) {
    TENON_ASSIGN(plan.totals_, scratch.Add<double>(
                                   {threads, plan.block_rows_, shape.v.size}));
  }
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
