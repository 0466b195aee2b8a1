// Attention whose hidden keys get a finite score, as in PyTorch's
// masked_fill(mask, -1e9), on top of one that gives them no weight.
//
// The two agree in a row that has one score far enough above the fill. So one
// likely key is tried for each row, and the rows that fail are computed again
// by the formula. Those of padding, which may be most, repeat the one before.

#ifndef TENON_OPS_FUSED_CPU_FILLED_SCORES_H_
#define TENON_OPS_FUSED_CPU_FILLED_SCORES_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/cpu/attention/attention.h"
#include "ops/cpu/attention/query_block.h"
#include "ops/shared/head_layout.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

template <typename T>
class FilledScores {
 public:
  // `operands` have been run, and have a mask.
  FilledScores(const AttentionShape& shape,
               const cpu::AttentionOperands<T>& operands, const Tensor& fill)
      : shape_(shape),
        operands_(operands),
        mask_(operands.mask),
        fill_(fill.data<T>()),
        fill_strides_(HeadStrides::Broadcasting(fill.shape())),
        fill_length_(fill.rank() > 0 ? fill.shape().back() : 1) {}

  void CorrectRows(ThreadPool& pool) const {
    if (shape_.k.length == 0) return;
    const int64_t queries = shape_.y.length, bands = CeilDiv(queries, kBand);
    pool.ForEach(shape_.y.batch * bands, [&](int64_t task, int /*thread*/) {
      const int64_t first = task % bands * kBand;
      for (int64_t query = first; query < std::min(first + kBand, queries);
           ++query)
        CorrectQuery(task / bands, query);
    });
  }

 private:
  // The queries that one thread takes in turn.
  static constexpr int64_t kBand = 128;
  // The exponential of anything below minus this is 0.
  static constexpr T kUnderflow = sizeof(T) == sizeof(float) ? 104 : 746;

  struct Row {
    const T* q;
    const T* k;
    const T* v;
    T* y;
    int64_t mask;  // An offset.
    const T* fill;
  };

  Row RowOf(int64_t sample, int64_t head, int64_t query) const {
    const int64_t shared = head / (shape_.q.heads / shape_.k.heads);
    return {
        operands_.q + shape_.q.Offset(sample, head, query),
        static_cast<const T*>(operands_.k) + shape_.k.Offset(sample, shared, 0),
        static_cast<const T*>(operands_.v) + shape_.v.Offset(sample, shared, 0),
        operands_.y + shape_.y.Offset(sample, head, query),
        mask_.strides.Offset(sample, head, query),
        fill_ + fill_strides_.Offset(sample, head, query)};
  }

  void CorrectQuery(int64_t sample, int64_t query) const {
    int64_t likely = 0;
    T top_fill = 0;
    for (int64_t head = 0; head < shape_.y.heads; ++head) {
      const Row row = RowOf(sample, head, query);
      if (head == 0 || mask_.strides.per_head != 0) likely = LikelyKey(row);
      if (head == 0 || fill_strides_.per_head != 0) top_fill = TopFill(row);
      if (Score(row, likely) - top_fill > kUnderflow) continue;
      if (query % kBand > 0 && Bias(row, likely) == cpu::kHidden<T>) {
        const Row above = RowOf(sample, head, query - 1);
        if (above.fill == row.fill &&
            Bias(above, LikelyKey(above)) == cpu::kHidden<T>) {
          std::copy_n(above.y, shape_.v.size, row.y);
          continue;
        }
      }
      Recompute(row);
    }
  }

  int64_t LikelyKey(const Row& row) const {
    if (mask_.bias != nullptr) {
      const T* const bias = mask_.bias + row.mask;
      return std::max_element(bias, bias + mask_.row_length) - bias;
    }
    const bool* const allowed = mask_.allowed + row.mask;
    return std::find(allowed, allowed + mask_.row_length - 1, true) - allowed;
  }

  // NaN if any is.
  T TopFill(const Row& row) const {
    T top = cpu::kHidden<T>;
    for (int64_t i = 0; i < fill_length_; ++i) {
      if (row.fill[i] > top || std::isnan(row.fill[i])) top = row.fill[i];
    }
    return top;
  }

  T Bias(const Row& row, int64_t key) const {
    const int64_t at = row.mask + (mask_.row_length == 1 ? 0 : key);
    if (mask_.bias != nullptr) return mask_.bias[at];
    return mask_.allowed[at] ? 0 : cpu::kHidden<T>;
  }

  T Score(const Row& row, int64_t key) const {
    const T bias = Bias(row, key);
    if (bias == cpu::kHidden<T>) return row.fill[fill_length_ == 1 ? 0 : key];
    const T* const k = row.k + key * shape_.k.per_token;
    T dot = 0;
    for (int64_t i = 0; i < shape_.q.size; ++i) dot += row.q[i] * k[i];
    return dot * operands_.scale + bias;
  }

  void Recompute(const Row& row) const {
    const int64_t keys = shape_.k.length, size = shape_.v.size;
    T top = cpu::kHidden<T>;
    for (int64_t key = 0; key < keys; ++key)
      top = std::max(top, Score(row, key));
    std::fill_n(row.y, size, 0);
    double sum = 0;
    for (int64_t key = 0; key < keys; ++key) {
      const T weight = std::exp(Score(row, key) - top);
      const T* const v = row.v + key * shape_.v.per_token;
      for (int64_t i = 0; i < size; ++i) row.y[i] += weight * v[i];
      sum += weight;
    }
    for (int64_t i = 0; i < size; ++i) row.y[i] /= static_cast<T>(sum);
  }

  const AttentionShape shape_;
  const cpu::AttentionOperands<T>& operands_;
  const cpu::AttentionMask<T>& mask_;
  const T* const fill_;
  const HeadStrides fill_strides_;
  const int64_t fill_length_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CPU_FILLED_SCORES_H_
