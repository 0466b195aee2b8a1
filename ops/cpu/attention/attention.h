// Scaled dot-product attention:
//
//   y = softmax(softcap(scale * q k') + mask) v
//
// A block of queries goes through all of this a chunk of keys at a time, so
// only a few scores exist at once. The query heads that share a head of k read
// it together, and keys that are hidden from a whole block are skipped. T is
// float or double.

#ifndef TENON_OPS_CPU_ATTENTION_ATTENTION_H_
#define TENON_OPS_CPU_ATTENTION_ATTENTION_H_

#include <cstddef>
#include <cstdint>
#include <limits>

#include "ops/cpu/attention/kv_format.h"  // IWYU pragma: export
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
  // The rows repeat after so many samples.
  int64_t period = std::numeric_limits<int64_t>::max();
  // With ZeroRows::kFullyMasked, a bias no greater than this hides its key.
  T hiding_bias = -std::numeric_limits<T>::infinity();
  KeyWindow window;
  // How many keys each sample has. The others are padding.
  const int64_t* key_counts = nullptr;
};

template <typename T>
struct AttentionOperands {
  const T* q;
  // Of T, unless there is a `kv_format`.
  const void* k;
  const void* v;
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
  const KvFormat<T>* kv_format = nullptr;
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
  class Job;
  class Group;

  AttentionShape shape_;
  int threads_ = 1;
  // The query vectors that share a head of k.
  int64_t rows_ = 0;
  // For each thread: a kernel's result and its scratch space, and the sums over
  // a block's chunks of keys.
  ScratchArray<T> workspaces_;
  int64_t workspace_size_ = 0;
  ScratchArray<double> totals_;
  // For each thread: the sample and head of k that it has prepared, a bound on
  // their scores, and perhaps a dense copy of their keys and values.
  ScratchArray<int64_t> prepared_;
  ScratchArray<T> score_bounds_;
  ScratchArray<T> packed_;
  int64_t packed_size_ = 0;
  // If threads may share one block's chunks: room for the result of each, for
  // every sample and head of k.
  ScratchArray<T> partials_;
  int64_t most_chunks_ = 0;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_ATTENTION_H_
