// Queries, scores and outputs are kept transposed, as panels.

#include "ops/cpu/attention/many_queries.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "ops/cpu/attention/exponentiate.h"
#include "ops/cpu/attention/panel_kernels.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

// A tile's scores stay in the L1 cache beside the queries or the outputs.
constexpr int64_t kTileKeys = kMostBlockRows;

class BlockAttention {
 public:
  BlockAttention(const QueryBlock<float>& block, float* scratch,
                 const PartialAttention<float>& result)
      : kernels_(ChoosePanelKernels()),
        block_(block),
        result_(result),
        width_(RoundUp(block.rows, kernels_.lanes)),
        scores_(scratch),
        bias_(scores_ + kTileKeys * width_),
        queries_(bias_ + kTileKeys * kMostBlockRows),
        outputs_(queries_ + block.k.size * width_),
        widened_(outputs_ + RoundUp(block.v.size, kMostProductRows) * width_) {}

  void Run(KeyRange scored) {
    Transpose(block_.queries, block_.rows, block_.k.size, queries_, width_);
    const KeyRange keys = Within(
        {block_.visible[0].begin, block_.visible[block_.rows - 1].end}, scored);
    // These are hidden from every row, and so count only for their scores.
    for (const auto [begin, end] :
         {KeyRange{scored.begin, keys.begin}, {keys.end, scored.end}}) {
      for (int64_t key = begin; key < end; key += kTileKeys)
        ScoreUnmasked({key, std::min(key + kTileKeys, end)});
    }
    if (keys.size() == 0) {
      std::fill(result_.tops, result_.values + block_.rows * result_.stride, 0);
      return;
    }
    std::ranges::fill(largest_, kHidden<float>);
    std::fill_n(result_.sums, width_, 0);
    const auto tile_at = [&](int64_t key) {
      return KeyRange{key, std::min(key + kTileKeys, keys.end)};
    };
    for (KeyRange tile = tile_at(keys.begin); tile.size() > 0;
         tile = tile_at(tile.end)) {
      Score(tile);
      kernels_.weigh(scores_, tile.size(), width_,
                     {largest_, result_.tops, result_.sums, keep_});
      Combine(tile, tile.begin == keys.begin, tile_at(tile.end));
    }
    for (int64_t first = 0; first < block_.v.size; first += kMostLanes) {
      const int64_t count = std::min(kMostLanes, block_.v.size - first);
      const float* rows[kMostLanes];
#pragma clang loop vectorize(disable) unroll(disable)
      for (int64_t i = 0; i < count; ++i)
        rows[i] = outputs_ + (first + i) * width_;
      Transpose(rows, count, block_.rows, result_.values + first,
                result_.stride);
    }
  }

 private:
  // target[j * stride + i] = rows[i][j]. The last row is repeated to fill a
  // vector.
  [[gnu::noinline]] void Transpose(const float* const* rows, int64_t count,
                                   int64_t columns, float* target,
                                   int64_t stride) const {
    const int64_t lanes = kernels_.lanes;
    for (int64_t first = 0; first < count; first += lanes) {
      const float* filled[kMostLanes];
#pragma clang loop vectorize(disable) unroll(disable)
      for (int64_t i = 0; i < lanes; ++i)
        filled[i] = rows[std::min(first + i, count - 1)];
      kernels_.transpose(filled, columns, target + first, stride);
    }
  }

  // The tile's keys or values as floats, and the floats from one to the next.
  std::pair<const float*, int64_t> Read(const KvRows& all, KeyRange tile) {
    const KvRows rows = all.Slice(tile);
    if (block_.format->widen == nullptr) {
      return {reinterpret_cast<const float*>(rows.data),
              rows.stride / int64_t{sizeof(float)}};
    }
    block_.format->widen(rows, widened_);
    return {widened_, rows.size};
  }

  void Multiply(PanelProduct product) const {
    if (!block_.reads_cold_cache) product.upcoming.rows = 0;
    product.upcoming_bytes =
        product.upcoming.size * block_.format->element_bytes;
    kernels_.multiply[width_ / kernels_.lanes - 1](product);
  }

  [[gnu::noinline]] void Report(bool is_due, KeyRange tile) const {
    if (block_.scores == nullptr || !is_due) return;
    const float* keys[kTileKeys];
    alignas(kMostLanes * sizeof(float)) float rows[kMostBlockRows * kTileKeys];
#pragma clang loop vectorize(disable) unroll(disable)
    for (int64_t i = 0; i < tile.size(); ++i) keys[i] = scores_ + i * width_;
    Transpose(keys, tile.size(), block_.rows, rows, kTileKeys);
    for (int64_t i = 0; i < block_.rows; ++i) {
      std::copy_n(rows + i * kTileKeys, tile.size(),
                  block_.scores + block_.score_offsets[i] + tile.begin);
    }
  }

  [[gnu::noinline]] void ScoreUnmasked(KeyRange tile) {
    const auto [keys, stride] = Read(block_.k, tile);
    Multiply({.a = keys,
              .row_stride = stride,
              .depth_stride = 1,
              .rows = tile.size(),
              .depth = block_.k.size,
              .b = queries_,
              .c = scores_,
              .alpha = block_.scale,
              .upcoming = block_.v.Slice(tile)});
    Report(block_.stage == ScoreStage::kScaled, tile);
    if (block_.softcap != 0)
      Softcap(scores_, block_.softcap, tile.size() * width_);
    Report(block_.stage == ScoreStage::kCapped, tile);
  }

  void Score(KeyRange tile) {
    const bool has_bias = block_.has_mask() && StageBias(tile);
    ScoreUnmasked(tile);
    if (has_bias) AddBias(scores_, bias_, block_.hiding, tile.size() * width_);
    if (tile.begin < block_.visible[block_.rows - 1].begin ||
        tile.end > block_.visible[0].end)
      HideOutsideWindows(tile);
    Report(block_.stage >= ScoreStage::kMasked, tile);
  }

  // Fills the panel of bias, unless that would be all zeros. It overwrites the
  // scores.
  bool StageBias(KeyRange tile) {
    const float* rows[kMostBlockRows];
    bool is_zero = true;
    for (int64_t i = 0; i < block_.rows; ++i) {
      if (i > 0 && block_.mask_offsets[i] == block_.mask_offsets[i - 1]) {
        rows[i] = rows[i - 1];
        continue;
      }
      rows[i] = block_.Bias(i, tile, scores_ + i * kTileKeys);
      is_zero = is_zero && kernels_.is_all_zero(rows[i], tile.size());
    }
    if (is_zero) return false;
    Transpose(rows, block_.rows, tile.size(), bias_, width_);
    return true;
  }

  void HideOutsideWindows(KeyRange tile) {
    // From the tile's first key, so that a float holds them exactly.
    float begins[kMostBlockRows], ends[kMostBlockRows];
#pragma clang loop vectorize(disable) unroll(disable)
    for (int64_t i = 0; i < width_; ++i) {
      const KeyRange visible =
          Within(block_.visible[std::min(i, block_.rows - 1)], tile);
      begins[i] = static_cast<float>(visible.begin - tile.begin);
      ends[i] = static_cast<float>(visible.end - tile.begin);
    }
    kernels_.hide(scores_, tile.size(), width_, begins, ends);
  }

  void Combine(KeyRange tile, bool is_first, KeyRange next) {
    const auto [values, stride] = Read(block_.v, tile);
    Multiply({.a = values,
              .row_stride = 1,
              .depth_stride = stride,
              .rows = block_.v.size,
              .depth = tile.size(),
              .b = scores_,
              .c = outputs_,
              .alpha = 1,
              .keep = is_first ? nullptr : keep_,
              .upcoming = UpcomingKeys(tile, next)});
  }

  // After a lone tile, those of the next head.
  KvRows UpcomingKeys(KeyRange tile, KeyRange next) const {
    KvRows keys = block_.k;
    if (tile.size() < keys.rows || block_.upcoming == nullptr)
      return keys.Slice(next);
    keys.data = block_.upcoming;
    return keys;
  }

  // As in OnlineSoftmax.
  alignas(kMostLanes * sizeof(float)) float largest_[kMostBlockRows];
  alignas(kMostLanes * sizeof(float)) float keep_[kMostBlockRows];
  const PanelKernels& kernels_;
  const QueryBlock<float>& block_;
  const PartialAttention<float>& result_;
  const int64_t width_;  // Of the panels.
  float* const scores_;
  float* const bias_;
  float* const queries_;
  float* const outputs_;
  float* const widened_;  // A tile of 16-bit keys or values.
};

}  // namespace

void AttendManyQueries(const QueryBlock<float>& block, KeyRange keys,
                       float* scratch, const PartialAttention<float>& result) {
  BlockAttention(block, scratch, result).Run(keys);
}

int64_t ManyQueriesScratch(int64_t key_size, int64_t value_size) {
  return kMostBlockRows *
         (2 * kMostBlockRows + key_size + RoundUp(value_size, kMostLanes) +
          std::max(key_size, value_size));
}

}  // namespace tenon::cpu
