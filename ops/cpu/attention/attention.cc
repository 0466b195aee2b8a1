#include "ops/cpu/attention/attention.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "ops/cpu/attention/exponentiate.h"
#include "ops/cpu/attention/few_queries.h"
#include "ops/cpu/attention/key_chunks.h"
#include "ops/cpu/attention/many_queries.h"
#include "ops/cpu/attention/masked_keys.h"
#include "ops/cpu/attention/panel_kernels.h"
#include "ops/cpu/attention/query_block.h"
#include "ops/cpu/features.h"
#include "runtime/base/shape.h"
#include "runtime/tensor.h"

namespace tenon::cpu {
namespace {

template <typename T>
constexpr T kNan = std::numeric_limits<T>::quiet_NaN();

// Threads share the chunks of a lone block, so those are short. But no length
// depends on the threads, since it fixes the order of the sums.
constexpr int64_t kShortChunk = kFewQueriesKeys / 3 * 2;
constexpr int64_t kLoneBlockChunk = 512;
constexpr int64_t kLongChunk = 4096;

constexpr int64_t kMostCopiedElements = 1 << 20;

// Rows that lie a power of two apart crowd into a few sets of the cache, and so
// may not stay there from block to block.
bool CrowdsCache(const HeadLayout& layout) {
  const int64_t spacing = layout.per_token & -layout.per_token;
  return spacing > layout.size &&
         layout.length * spacing * sizeof(float) > CacheBytes() / 2;
}

}  // namespace

// One call of Run: its kernel, and how its work is cut up.
template <typename T>
class AttentionPlan<T>::Job {
 public:
  Job(const AttentionPlan& plan, const AttentionOperands<T>& operands,
      std::byte* scratch)
      : plan(plan),
        operands(operands),
        scratch(scratch),
        format(operands.kv_format ? *operands.kv_format : PlainKvFormat<T>()),
        blocks(CeilDiv(plan.rows_, kFewQueries)) {
    if constexpr (std::is_same_v<T, float>) {
      if (blocks == 1) return;
      const PanelKernels& panels = ChoosePanelKernels();
      kernel = AttendManyQueries;
      row_step = panels.lanes;
      blocks = CeilDiv(plan.rows_, panels.most_width);
      chunk_length = blocks == 1 ? kLoneBlockChunk : kLongChunk;
      const HeadLayout& k = plan.shape_.k;
      streams = blocks == 1 &&
                k.batch * k.per_sample * sizeof(float) > CacheBytes() / 2;
      // For a lone block, reading the magnitudes would cost about as much as
      // attending.
      trims = blocks > 1 && operands.scores == nullptr &&
              format.widen == nullptr && operands.mask.row_length > 1 &&
              (operands.mask.bias || operands.mask.allowed);
      // The copy lacks the hidden keys, whose scores may be asked for.
      packs = plan.packed_size_ > 0 && format.widen == nullptr &&
              operands.scores == nullptr;
    }
  }

  void Run(ThreadPool& pool) const {
    const int64_t groups = plan.shape_.k.batch * plan.shape_.k.heads;
    if (blocks == 1 && plan.most_chunks_ > 1 && operands.scores == nullptr) {
      int64_t chunks = 1;
      for (int64_t i = 0; i < groups; ++i)
        chunks = std::max(chunks, Group(*this, i).LoneChunks().count());
      if (chunks > 1) return RunByChunks(groups, chunks, pool);
    }
    int64_t* const prepared = plan.prepared_.In(scratch);
    std::fill_n(prepared, plan.threads_, -1);
    // The last blocks see the most keys, so they start first.
    pool.ForEach(groups * blocks, [&](int64_t task, int thread) {
      const int64_t index = task / blocks;
      const Group group(*this, index);
      if ((trims || packs) && prepared[thread] != index) {
        group.Prepare(thread);
        prepared[thread] = index;
      }
      group.Attend(blocks - 1 - task % blocks, thread);
    });
  }

  // Blocks are nearly equal, in whole steps.
  int64_t FirstRow(int64_t block) const {
    const int64_t steps = CeilDiv(plan.rows_, row_step);
    return std::min(
        plan.rows_,
        (steps / blocks * block + std::min(block, steps % blocks)) * row_step);
  }

  const AttentionPlan& plan;
  const AttentionOperands<T>& operands;
  std::byte* const scratch;
  const KvFormat<T>& format;
  int64_t blocks;  // Of a group.
  void (*kernel)(const QueryBlock<T>&, KeyRange, T*,
                 const PartialAttention<T>&) = AttendFewQueries<T>;
  int64_t row_step = 1;
  int64_t chunk_length = kShortChunk;
  bool trims = false;  // Whether blocks may skip what the mask hides.
  bool packs = false;  // Whether they read a dense copy of k and v.
  // Whether k and v outgrow the cache and are read once, as in Swin's windows.
  bool streams = false;

 private:
  void RunByChunks(int64_t groups, int64_t chunks, ThreadPool& pool) const {
    pool.ForEach(groups * chunks, [&](int64_t task, int thread) {
      Group(*this, task / chunks).AttendChunk(task % chunks, thread);
    });
    const auto merge = [&](int64_t group, int thread) {
      Group(*this, group).MergeChunks(thread);
    };
    if (groups >= GrainFor(chunks * plan.rows_ * plan.shape_.v.size))
      return pool.ForEach(groups, merge);
    for (int64_t group = 0; group < groups; ++group) merge(group, 0);
  }
};

// One sample's head of k and v, with the query vectors that attend to it. Those
// are its rows, ordered by token and then by head, so that a later row's window
// never lies before an earlier one's.
template <typename T>
class AttentionPlan<T>::Group {
 public:
  [[gnu::noinline]] Group(const Job& job, int64_t index)
      : job_(job),
        plan_(job.plan),
        shape_(plan_.shape_),
        operands_(job.operands),
        index_(index),
        sample_(index / shape_.k.heads),
        mask_sample_(sample_ % operands_.mask.period),
        head_(index % shape_.k.heads),
        group_size_(shape_.q.heads / shape_.k.heads) {
    const AttentionMask<T>& mask = operands_.mask;
    unmasked_keys_ =
        mask.key_counts ? mask.key_counts[sample_] : shape_.k.length;
    window_ = mask.window.For(shape_.q.length, unmasked_keys_);
    if (mask.row_length != 1)
      unmasked_keys_ = std::min(unmasked_keys_, mask.row_length);
  }

  // What a thread does once for all the blocks that it takes from this group.
  void Prepare(int thread) const {
    const KeyRange keys = SeenKeys();
    for (int kind = 0; job_.packs && kind < 2; ++kind) {
      const KvRows from = Given(kind);
      T* const to = PackedData(kind, thread);
      for (int64_t key = keys.begin; key < keys.end; ++key)
        std::memcpy(to + key * from.size, from.row(key), from.size * sizeof(T));
    }
    if (job_.trims) plan_.score_bounds_.In(job_.scratch)[thread] = ScoreBound();
  }

  void Attend(int64_t number, int thread) const {
    Block block = Describe(number);
    if (job_.packs) {
      block.k = Packed(0, thread);
      block.v = Packed(1, thread);
    }
    for (int64_t i = 0; block.scores != nullptr && i < block.rows; ++i) {
      std::fill_n(block.scores + block.score_offsets[i], shape_.k.length,
                  kHidden<T>);
    }
    const Chunks chunks(ScoredKeys(block, thread), job_.chunk_length);
    const PartialAttention<T> result = ResultIn(Workspace(thread));
    if (chunks.count() == 1) {
      Compute(block, chunks[0], thread, result);
    } else {
      const Totals<T> totals = StartTotals(block, thread);
      for (int64_t i = 0; i < chunks.count(); ++i) {
        Compute(block, chunks[i], thread, result);
        totals.Add(result);
      }
      totals.Store(result);
    }
    Finish(block, result);
  }

  // These three do as Attend does for a lone block, and give the same bits.
  Chunks LoneChunks() const { return {SeenKeys(), job_.chunk_length}; }

  void AttendChunk(int64_t chunk, int thread) const {
    const Chunks chunks = LoneChunks();
    if (chunk < chunks.count())
      Compute(Describe(0), chunks[chunk], thread, ResultOfChunk(chunk));
  }

  void MergeChunks(int thread) const {
    const Block block = Describe(0);
    if (const int64_t chunks = LoneChunks().count(); chunks > 1) {
      const Totals<T> totals = StartTotals(block, thread);
      for (int64_t i = 0; i < chunks; ++i) totals.Add(ResultOfChunk(i));
      totals.Store(ResultOfChunk(0));
    }
    Finish(block, ResultOfChunk(0));
  }

 private:
  struct Block : QueryBlock<T> {
    T* outputs[kMostBlockRows];
    int64_t first_row;
  };

  // No score is larger in magnitude. It is infinite if an operand is not
  // finite, or if the mask does not seem to hide enough to pay for the search.
  T ScoreBound() const {
    constexpr T kUnknown = std::numeric_limits<T>::infinity();
    if constexpr (std::is_same_v<T, float>) {
      const KeyRange keys = SeenKeys();
      if (keys.size() == 0 || !SeemsToHide(keys)) return kUnknown;
      const auto magnitude = [&](const void* data, const HeadLayout& layout,
                                 int64_t head, KeyRange tokens) {
        return Magnitude(static_cast<const T*>(data) +
                             layout.Offset(sample_, head, tokens.begin),
                         tokens.size(), layout.size, layout.per_token);
      };
      if (magnitude(operands_.v, shape_.v, head_, keys) == kUnknown)
        return kUnknown;
      T q = 0;
      for (int64_t i = 0; i < group_size_; ++i) {
        q = std::max(q, magnitude(operands_.q, shape_.q, FirstHead() + i,
                                  {0, shape_.q.length}));
      }
      // The first factor allows for rounding.
      return T{1.125} * q * magnitude(operands_.k, shape_.k, head_, keys) *
             static_cast<T>(shape_.k.size) * std::abs(operands_.scale);
    }
    return kUnknown;
  }

  int64_t FirstHead() const { return head_ * group_size_; }

  [[gnu::noinline]] KeyRange SeenKeys() const {
    return {window_.Visible(0, unmasked_keys_).begin,
            window_.Visible(shape_.q.length - 1, unmasked_keys_).end};
  }

  // Looks an eighth of the way in from each end, in the first and last rows.
  bool SeemsToHide(KeyRange keys) const {
    constexpr T kFaintBias = -100;
    const AttentionMask<T>& mask = operands_.mask;
    const int64_t margin = keys.size() / 8;
    for (const int64_t token : {int64_t{0}, shape_.q.length - 1}) {
      for (const int64_t key : {keys.begin + margin, keys.end - 1 - margin}) {
        const int64_t at =
            mask.strides.Offset(mask_sample_, FirstHead(), token) + key;
        if (mask.bias ? mask.bias[at] < kFaintBias : !mask.allowed[at])
          return true;
      }
    }
    return false;
  }

  // `kind` is 0 for the keys and 1 for the values.
  KvRows Given(int kind) const {
    const HeadLayout& layout = kind == 0 ? shape_.k : shape_.v;
    const void* const data = kind == 0 ? operands_.k : operands_.v;
    const int64_t bytes = job_.format.element_bytes;
    return {static_cast<const std::byte*>(data) +
                layout.Offset(sample_, head_, 0) * bytes,
            layout.length, layout.size, layout.per_token * bytes};
  }
  T* PackedData(int kind, int thread) const {
    return plan_.packed_.In(job_.scratch) + thread * plan_.packed_size_ +
           kind * shape_.k.length * shape_.k.size;
  }
  KvRows Packed(int kind, int thread) const {
    const int64_t size = kind == 0 ? shape_.k.size : shape_.v.size;
    return {reinterpret_cast<const std::byte*>(PackedData(kind, thread)),
            shape_.k.length, size, size * int64_t{sizeof(T)}};
  }

  Block Describe(int64_t number) const {
    const AttentionMask<T>& mask = operands_.mask;
    Block block;
    block.format = &job_.format;
    block.k = Given(0);
    block.v = Given(1);
    block.reads_cold_cache =
        job_.streams ||
        (number == job_.blocks - 1 && unmasked_keys_ / 2 > shape_.q.length);
    block.scale = operands_.scale;
    block.softcap = operands_.softcap;
    block.allowed = mask.allowed;
    block.bias = mask.bias;
    block.mask_repeats = mask.row_length == 1;
    block.hiding = mask.allowed != nullptr ? kHidden<T>
                   : operands_.zero_rows == ZeroRows::kFullyMasked
                       ? mask.hiding_bias
                       : kNan<T>;
    block.scores = operands_.scores;
    block.stage = operands_.stage;
    block.first_row = job_.FirstRow(number);
    block.rows = job_.FirstRow(number + 1) - block.first_row;
    int64_t token = block.first_row / group_size_;
    int64_t member = block.first_row % group_size_;
    for (int64_t i = 0; i < block.rows; ++i) {
      const int64_t head = FirstHead() + member;
      block.queries[i] = operands_.q + shape_.q.Offset(sample_, head, token);
      block.outputs[i] = operands_.y + shape_.y.Offset(sample_, head, token);
      block.visible[i] = window_.Visible(token, unmasked_keys_);
      block.mask_offsets[i] = mask.strides.Offset(mask_sample_, head, token);
      if (block.scores != nullptr) {
        block.score_offsets[i] =
            ((sample_ * shape_.q.heads + head) * shape_.q.length + token) *
            shape_.k.length;
      }
      if (++member < group_size_) continue;
      member = 0;
      ++token;
    }
    block.upcoming = head_ + 1 < shape_.k.heads
                         ? block.k.row(block.visible[0].begin) +
                               shape_.k.per_head * job_.format.element_bytes
                         : nullptr;
    return block;
  }

  KeyRange ScoredKeys(const Block& block, int thread) const {
    if (block.scores != nullptr && block.stage < ScoreStage::kMasked)
      return {0, shape_.k.length};
    if constexpr (std::is_same_v<T, float>) {
      const T* const bounds = plan_.score_bounds_.In(job_.scratch);
      if (job_.trims && std::isfinite(bounds[thread]))
        return UnmaskedKeys(block, bounds[thread]);
    }
    return {block.visible[0].begin, block.visible[block.rows - 1].end};
  }

  int64_t ResultRows() const { return std::min(plan_.rows_, kMostBlockRows); }
  int64_t ResultSize() const {
    return PartialAttention<T>::Elements(ResultRows(), shape_.v.size);
  }
  PartialAttention<T> ResultIn(T* memory) const {
    return PartialAttention<T>::In(memory, ResultRows(), shape_.v.size);
  }
  PartialAttention<T> ResultOfChunk(int64_t chunk) const {
    return ResultIn(plan_.partials_.In(job_.scratch) +
                    (index_ * plan_.most_chunks_ + chunk) * ResultSize());
  }
  T* Workspace(int thread) const {
    return plan_.workspaces_.In(job_.scratch) + thread * plan_.workspace_size_;
  }
  Totals<T> StartTotals(const Block& block, int thread) const {
    const int64_t size = shape_.v.size;
    return {plan_.totals_.In(job_.scratch) +
                thread * ResultRows() * RoundUp(size + 2, kMostLanes),
            block.rows, size};
  }

  [[gnu::noinline]] void Compute(const Block& block, KeyRange keys, int thread,
                                 const PartialAttention<T>& result) const {
    if (keys.size() > 0)
      return job_.kernel(block, keys, Workspace(thread) + ResultSize(), result);
    std::fill_n(result.tops, ResultSize(), 0);
  }

  // The reciprocal of a softmax's sum. That is 0 for a fully masked row that
  // gives zeros.
  T Normalizer(int64_t row, T top, T sum) const {
    if (sum == 0) {
      const bool is_defined =
          shape_.k.length == 0 || operands_.zero_rows == ZeroRows::kFullyMasked;
      return is_defined ? 0 : kNan<T>;
    }
    if (operands_.sinks != nullptr)
      sum += std::exp(operands_.sinks[FirstHead() + row % group_size_] - top);
    return 1 / sum;
  }

  void Finish(const Block& block, const PartialAttention<T>& result) const {
    const int64_t size = shape_.v.size;
    for (int64_t i = 0; i < block.rows; ++i) {
      T factor =
          Normalizer(block.first_row + i, result.tops[i], result.sums[i]);
      if (block.scores != nullptr && block.stage == ScoreStage::kNormalized)
        NormalizeScores(block.scores + block.score_offsets[i], factor);
      T* const sums = result.values + i * result.stride;
      if (std::isnan(factor) && operands_.zero_rows == ZeroRows::kAllNan) {
        // The weights of a fully masked row are zeros already.
        if (result.sums[i] != 0)
          CombineWithZeros(block, block.visible[i], sums);
        factor = 1;
      }
      // A fully masked row's sums are NaN if a value that it hides is.
      if (factor == 0) std::fill_n(sums, size, 0);
      Scale(sums, factor, size, block.outputs[i]);
    }
  }

  void NormalizeScores(T* scores, T factor) const {
    if (shape_.k.length == 0) return;
    Exponentiate(scores, shape_.k.length);
    Scale(scores, factor, shape_.k.length, scores);
  }

  // That gives zeros, and NaN in each column that is not finite.
  void CombineWithZeros(const Block& block, KeyRange keys, T* sums) const {
    const T zeros[kShortChunk] = {};
    const T* const weights = zeros;
    std::fill_n(sums, shape_.v.size, 0);
    for (int64_t key = keys.begin; key < keys.end; key += kShortChunk) {
      job_.format.combine(
          {.matrix = block.v.Slice(Within({key, key + kShortChunk}, keys)),
           .count = 1,
           .vectors = &weights,
           .results = sums});
    }
  }

  const Job& job_;
  const AttentionPlan& plan_;
  const AttentionShape& shape_;
  const AttentionOperands<T>& operands_;
  const int64_t index_;
  const int64_t sample_;
  const int64_t mask_sample_;
  const int64_t head_;
  const int64_t group_size_;  // The heads of q in the group.
  int64_t unmasked_keys_;     // The keys after these are hidden from every row.
  KeyWindow window_;
};

template <typename T>
[[clang::minsize]] Result<AttentionPlan<T>> AttentionPlan<T>::Create(
    const AttentionShape& shape, int threads, ScratchLayout& scratch) {
  const HeadLayout& k = shape.k;
  const int64_t size = shape.v.size;
  AttentionPlan plan;
  plan.shape_ = shape;
  plan.threads_ = threads;
  if (k.heads == 0) return plan;
  // With heads of size 0, no tensor bounds their number, nor their size if
  // there are no tokens.
  for (const Shape& extents :
       {Shape{k.batch, shape.q.heads, shape.q.length},
        Shape{8 * kMostBlockRows, std::max(k.size, size)}})
    TENON_TRY(CheckedBytes(kElementTypeOf<T>, extents).status());
  plan.rows_ = shape.q.heads / k.heads * shape.q.length;
  const int64_t rows = std::min(plan.rows_, kMostBlockRows);
  const int64_t result = PartialAttention<T>::Elements(rows, size);
  const int64_t groups = k.batch * k.heads;
  plan.workspace_size_ = result + kFewQueriesScratch;
  if (rows > kFewQueries) {
    plan.workspace_size_ =
        result + std::max(kFewQueriesScratch, ManyQueriesScratch(k.size, size));
    TENON_ASSIGN(plan.score_bounds_, scratch.Add<T>({threads}));
  }
  TENON_ASSIGN(plan.prepared_, scratch.Add<int64_t>({threads}));
  // Each thread has a copy of its own, so with few heads only a small one.
  const bool has_room =
      threads <= groups ||
      k.length <= kMostCopiedElements / std::max<int64_t>(k.size + size, 1);
  if (std::is_same_v<T, float> && plan.rows_ > kMostBlockRows && has_room &&
      (CrowdsCache(k) || CrowdsCache(shape.v))) {
    TENON_ASSIGN(plan.packed_,
                 scratch.Add<T>({threads, k.length, k.size + size}));
    plan.packed_size_ = k.length * (k.size + size);
  }
  TENON_ASSIGN(plan.workspaces_,
               scratch.Add<T>({threads, plan.workspace_size_}));
  TENON_ASSIGN(
      plan.totals_,
      scratch.Add<double>({threads, rows, RoundUp(size + 2, kMostLanes)}));
  const bool groups_share_evenly =
      groups % threads == 0 || groups >= int64_t{8} * threads;
  if (plan.rows_ <= kMostBlockRows && !groups_share_evenly) {
    plan.most_chunks_ =
        Chunks({0, k.length},
               rows > kFewQueries ? kLoneBlockChunk : kShortChunk)
            .count();
    TENON_ASSIGN(plan.partials_,
                 scratch.Add<T>({groups, plan.most_chunks_, result}));
  }
  return plan;
}

template <typename T>
void AttentionPlan<T>::Run(const AttentionOperands<T>& operands,
                           std::byte* scratch, ThreadPool& pool) const {
  const bool reports = operands.scores != nullptr && shape_.k.length > 0;
  if (rows_ == 0 || (shape_.v.size == 0 && !reports)) return;
  Job(*this, operands, scratch).Run(pool);
}

template class AttentionPlan<float>;
template class AttentionPlan<double>;

}  // namespace tenon::cpu
