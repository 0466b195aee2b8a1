#include "ops/cpu/attention/masked_keys.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/attention/masked_keys.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// Of the elements or their absolute values. A NaN counts as infinity.
HWY_FLATTEN float Largest(const float* matrix, int64_t rows, int64_t columns,
                          int64_t stride, bool absolute) {
  const FloatTag d;
  const FloatVector ignored = Splat(absolute ? -0.0F : 0.0F);
  FloatVector largest = Splat(-INFINITY);
  auto nans = hn::MaskFalse(d);
  for (int64_t i = 0; i < rows; ++i, matrix += stride) {
    ForEachVector(columns, [&](auto at) HWY_ATTR {
      const FloatVector x = hn::AndNot(ignored, at.Load(matrix));
      largest = hn::Max(largest, at.Pad(x, Splat(-INFINITY)));
      nans = hn::Or(nans, hn::IsNaN(x));
    });
  }
  return hn::AllFalse(d, nans) ? hn::ReduceMax(d, largest) : INFINITY;
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

// Masks are searched in runs of so many keys, and then of fewer and fewer.
constexpr int64_t kLongestRun = 256;
constexpr int64_t kShortestRun = 4;

// exp gives 0 for anything that is this far below the largest score.
constexpr float kUnderflow = 110;

float LargestBias(const QueryBlock<float>& block, int64_t row, KeyRange keys) {
  float largest = kHidden<float>, spare[kLongestRun];
  for (int64_t key = keys.begin; key < keys.end; key += kLongestRun) {
    const KeyRange run = {key, std::min(key + kLongestRun, keys.end)};
    largest = std::max(
        largest, TENON_DISPATCH(Largest)(block.Bias(row, run, spare), 1,
                                         run.size(), 0, /*absolute=*/false));
  }
  return largest;
}

// Widens `kept` by the keys that may have weight in the row.
KeyRange KeepKeysOf(const QueryBlock<float>& block, int64_t row,
                    float score_bound, KeyRange kept) {
  KeyRange keys = block.visible[row];
  if (keys.size() == 0) return kept;
  // Any visible key's bias can stand in for the largest, which takes longer to
  // find. The last keys that earlier rows kept seldom fail to be near that.
  float spare;
  const int64_t probe = std::clamp(kept.end - 1, keys.begin, keys.end - 1);
  float largest = *block.Bias(row, {probe, probe + 1}, &spare);
  if (!(largest > -kUnderflow)) largest = LargestBias(block, row, keys);
  // The last term allows for the rounding of score + bias.
  const float floor =
      largest - 2 * score_bound - kUnderflow - std::abs(largest) * 0x1p-20F;
  const auto is_masked = [&](KeyRange run) {
    return LargestBias(block, row, run) < floor;
  };
  // Most rows add nothing to what others have kept.
  if (kept.size() > 0 && is_masked(Within({kept.end, keys.end}, keys)) &&
      is_masked(Within({keys.begin, kept.begin}, keys)))
    return kept;
  for (int64_t run = kLongestRun; run >= kShortestRun; run /= 4) {
    while (keys.end > kept.end && keys.size() > run &&
           is_masked({keys.end - run, keys.end}))
      keys.end -= run;
    while (keys.begin < kept.begin && keys.size() > run &&
           is_masked({keys.begin, keys.begin + run}))
      keys.begin += run;
  }
  return {std::min(kept.begin, keys.begin), std::max(kept.end, keys.end)};
}

}  // namespace

float Magnitude(const float* matrix, int64_t rows, int64_t columns,
                int64_t stride) {
  return std::max(0.0F, TENON_DISPATCH(Largest)(matrix, rows, columns, stride,
                                                /*absolute=*/true));
}

KeyRange UnmaskedKeys(const QueryBlock<float>& block, float score_bound) {
  const int64_t last = block.rows - 1;
  KeyRange kept = {block.visible[last].end, block.visible[0].begin};
  // In causal and sliding masks, these two rows reach furthest.
  kept = KeepKeysOf(block, last, score_bound, kept);
  kept = KeepKeysOf(block, 0, score_bound, kept);
  for (int64_t row = 1; row < last; ++row) {
    const bool repeats =
        block.mask_offsets[row] == block.mask_offsets[row - 1] &&
        block.visible[row].begin == block.visible[row - 1].begin &&
        block.visible[row].end == block.visible[row - 1].end;
    if (!repeats) kept = KeepKeysOf(block, row, score_bound, kept);
  }
  return {std::min(kept.begin, kept.end), kept.end};
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
