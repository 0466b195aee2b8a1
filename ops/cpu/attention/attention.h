// Scaled dot-product attention:
//
//   y = softmax(softcap(scale * q k') + mask) v
//
// Queries go through all of this a block at a time, so only a block's scores
// exist, and keys outside a block's windows are skipped. T is float or double.

#ifndef TENON_OPS_CPU_ATTENTION_ATTENTION_H_
#define TENON_OPS_CPU_ATTENTION_ATTENTION_H_

#include <cstddef>
#include <cstdint>
#include <limits>

#include "ops/shared/attention/masking.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/scratch.h"
#include "runtime/base/status.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// A key is hidden from a query if any of these says so.
template <typename T>
struct AttentionMask {
  // At most one of the two, with a row for each query. A bias is added.
  const bool* allowed = nullptr;
  const T* bias = nullptr;
  HeadStrides strides;
  // The length of such a row. One element stands for all keys; more hide the
  // keys past their end.
  int64_t row_length = 1;
  // With ZeroRows::kFullyMasked, a bias no greater than this hides its key.
  T hiding_bias = -std::numeric_limits<T>::infinity();
  KeyWindow window;
  // How many keys each sample has. The others are padding.
  const int64_t* key_counts = nullptr;
};

template <typename T>
struct AttentionOperands {
  const T* q;
  const T* k;
  const T* v;
  T* y;
  T scale;
  // Scores become softcap * tanh(score / softcap), unless this is 0.
  T softcap = 0;
  AttentionMask<T> mask;
  // If not null, a score for each head of q that shares in its softmax, for a
  // key whose value is zero.
  const T* sinks = nullptr;
  ZeroRows zero_rows = ZeroRows::kNone;
  // If not null, takes every score at `stage`: [batch, heads, queries, keys].
  T* scores = nullptr;
  ScoreStage stage = ScoreStage::kScaled;
};

template <typename T>
class AttentionPlan {
 public:
  // Adds what it needs to `scratch`, for pools of at most `threads` threads.
  static Result<AttentionPlan> Create(const AttentionShape& shape, int threads,
                                      ScratchLayout& scratch);

  void Run(const AttentionOperands<T>& operands, std::byte* scratch,
           ThreadPool& pool) const;

 private:
  class Group;

  AttentionShape shape_;
  int threads_ = 1;
  // The query vectors that share a head of k, and how many make a block.
  int64_t rows_ = 0;
  int64_t block_rows_ = 1;
  // For each thread, or else each sample and head of k, if blocks have more
  // than one row.
  ScratchArray<T> packed_k_;
  ScratchArray<T> packed_v_;
  // A block's, for each thread.
  ScratchArray<T> scores_;
  ScratchArray<T> outputs_;
  // The outputs summed over bands of keys, if there may be several.
  ScratchArray<double> totals_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_ATTENTION_H_
