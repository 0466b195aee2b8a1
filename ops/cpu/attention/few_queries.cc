#include "ops/cpu/attention/few_queries.h"

#include <algorithm>
#include <cstdint>

#include "ops/cpu/attention/exponentiate.h"

namespace tenon::cpu {
namespace {

// Turns a row's scores for `keys` into weights.
template <typename T>
Exponentials<T> Weigh(const QueryBlock<T>& block, int64_t row, KeyRange keys,
                      T* scores, T* spare) {
  const auto report = [&](bool is_due, KeyRange range) {
    if (block.scores == nullptr || !is_due) return;
    std::copy_n(scores + (range.begin - keys.begin), range.size(),
                block.scores + block.score_offsets[row] + range.begin);
  };
  report(block.stage == ScoreStage::kScaled, keys);
  if (block.softcap != 0) Softcap(scores, block.softcap, keys.size());
  report(block.stage == ScoreStage::kCapped, keys);

  const KeyRange visible = Within(block.visible[row], keys);
  T* const first = scores + (visible.begin - keys.begin);
  std::fill(scores, first, 0);
  std::fill(first + visible.size(), scores + keys.size(), 0);
  if (visible.size() == 0) return {0, 0};
  if (block.has_mask()) {
    AddBias(first, block.Bias(row, visible, spare), block.hiding,
            visible.size());
  }
  report(block.stage >= ScoreStage::kMasked, visible);
  return Exponentiate(first, visible.size());
}

}  // namespace

template <typename T>
void AttendFewQueries(const QueryBlock<T>& block, KeyRange keys, T* scratch,
                      const PartialAttention<T>& result) {
  const KeyRange seen =
      Within({block.visible[0].begin, block.visible[block.rows - 1].end}, keys);
  const KvRows values = block.v.Slice(seen);
  block.format->score({.matrix = block.k.Slice(keys),
                       .upcoming = values.data,
                       .count = block.rows,
                       .vectors = block.queries,
                       .results = scratch,
                       .result_stride = kFewQueriesKeys},
                      block.scale);
  const T* weights[kFewQueries];
  for (int64_t row = 0; row < block.rows; ++row) {
    T* const scores = scratch + row * kFewQueriesKeys;
    const auto [top, sum] = Weigh(block, row, keys, scores,
                                  scratch + kFewQueries * kFewQueriesKeys);
    result.tops[row] = top;
    result.sums[row] = sum;
    weights[row] = scores + (seen.begin - keys.begin);
  }
  std::fill_n(result.values, block.rows * result.stride, 0);
  block.format->combine(
      {.matrix = values,
       .upcoming = keys.end < block.visible[block.rows - 1].end
                       ? block.k.row(keys.end)
                       : block.upcoming,
       .count = block.rows,
       .vectors = weights,
       .results = result.values,
       .result_stride = result.stride});
}

template void AttendFewQueries(const QueryBlock<float>&, KeyRange, float*,
                               const PartialAttention<float>&);
template void AttendFewQueries(const QueryBlock<double>&, KeyRange, double*,
                               const PartialAttention<double>&);

}  // namespace tenon::cpu
