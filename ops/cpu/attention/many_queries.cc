// Queries, scores and outputs are kept transposed, as panels: matrices with a
// column for each row of the block, in a whole number of vectors.

#include "ops/cpu/attention/many_queries.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "ops/cpu/attention/exponentiate.h"
#include "ops/cpu/dispatch.h"
#include "runtime/base/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/attention/many_queries.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

constexpr FloatTag kFloats;
constexpr int64_t kLanes = hn::MaxLanes(kFloats);

// Four rows of sums, a row of a panel and one factor fit the register file.
constexpr int kPanelVectors = kLanes == 16 ? 4 : 3;

// A tile's scores stay in the L1 cache beside the queries or the outputs.
constexpr int64_t kTileKeys = kMostBlockRows;

// The rows of a product's result are padded to a multiple of this.
constexpr int64_t kMostProductRows = 8;

// c = alpha * a * b + c * keep, where b and c are panels.
struct PanelProduct {
  // Element (i, k) is a[i * row_stride + k * depth_stride].
  const float* a;
  int64_t row_stride;
  int64_t depth_stride;
  int64_t rows;
  int64_t depth;
  const float* b;
  float* c;
  float alpha;
  // A factor for each column. If it is null, c is not read.
  const float* keep;
  // What the next product reads as `a`, and the bytes in each of its rows.
  KvRows upcoming;
  int64_t upcoming_bytes;
};

// Into the L2 cache.
HWY_INLINE void PrefetchRow(const std::byte* row, int64_t bytes) {
#pragma nounroll
  for (int64_t i = 0; i < bytes; i += 64) __builtin_prefetch(row + i, 0, 2);
}

// Keeps the compiler from loading the next factor before `sum` is computed.
// With 16 registers, it would have to spill a sum.
HWY_INLINE void KeepInOrder(FloatVector& sum) {
#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3
  asm volatile("" : "+x"(sum.raw) : : "memory");
#endif
}

template <int kVectors>
void MultiplyPanel(const PanelProduct& product) {
  // Eight independent sums hide the latency of each.
  constexpr int kRows = kVectors == 1 ? kMostProductRows : 4;
  constexpr int kSums = kRows * kVectors;
  const int64_t share =
      CeilDiv(product.upcoming.rows, CeilDiv(product.rows, kRows));
  int64_t prefetched = 0;
  for (int64_t first = 0; first < product.rows; first += kRows) {
    const int64_t due = std::min(prefetched + share, product.upcoming.rows);
#pragma nounroll
    for (; prefetched < due; ++prefetched)
      PrefetchRow(product.upcoming.row(prefetched), product.upcoming_bytes);

    const float* a[kRows];
    FloatVector sums[kSums];
#pragma unroll
    for (int i = 0; i < kRows; ++i)
      a[i] = product.a +
             std::min(first + i, product.rows - 1) * product.row_stride;
#pragma unroll
    for (FloatVector& sum : sums) sum = Splat(0);
    const float* b = product.b;
    const int64_t step = product.depth_stride;
#pragma nounroll
    for (int64_t left = product.depth, k = 0; left > 0; --left, k += step) {
      FloatVector row[kVectors];
#pragma unroll
      for (int j = 0; j < kVectors; ++j, b += kLanes)
        row[j] = hn::Load(kFloats, b);
#pragma unroll
      for (int i = 0; i < kSums; ++i) {
        sums[i] =
            hn::MulAdd(Splat(a[i / kVectors][k]), row[i % kVectors], sums[i]);
        if (i % kVectors == kVectors - 1) KeepInOrder(sums[i]);
      }
    }

    float* const c = product.c + first * kVectors * kLanes;
    if (const float* keep = product.keep) {
#pragma unroll
      for (int i = 0; i < kSums; ++i) {
        sums[i] = hn::MulAdd(hn::Load(kFloats, c + i * kLanes),
                             hn::Load(kFloats, keep + i % kVectors * kLanes),
                             sums[i]);
      }
    } else {
#pragma unroll
      for (FloatVector& sum : sums) sum = hn::Mul(sum, Splat(product.alpha));
    }
#pragma unroll
    for (int i = 0; i < kSums; ++i) hn::Store(sums[i], kFloats, c + i * kLanes);
  }
}

template <int... kIndex>
constexpr auto MakePanelTable(std::integer_sequence<int, kIndex...>) {
  return std::array{&MultiplyPanel<kIndex + 1>...};
}

// target[j * stride + i] = rows[i][j], for a vector's worth of rows.
HWY_NOINLINE void Transpose(const float* const* rows, int64_t columns,
                            float* target, int64_t stride) {
  for (int64_t j = 0; j < columns; j += kLanes) {
    const int64_t count = std::min(kLanes, columns - j);
    std::array<FloatVector, kLanes> x, zipped;
#pragma unroll
    for (int i = 0; i < kLanes; ++i)
      x[i] = hn::LoadN(kFloats, rows[i] + j, count);
#pragma unroll
    for (int round = 1; round < kLanes; round *= 2) {
#pragma unroll
      for (int i = 0; i < kLanes / 2; ++i) {
        const FloatVector a = x[i], b = x[i + kLanes / 2];
        zipped[2 * i] = hn::InterleaveWholeLower(kFloats, a, b);
        zipped[2 * i + 1] = hn::InterleaveWholeUpper(kFloats, a, b);
      }
#pragma unroll
      for (int i = 0; i < kLanes; ++i) x[i] = zipped[i];
    }
#pragma unroll
    for (int i = 0; i < kLanes; ++i, target += stride) {
      if (i < count) hn::Store(x[i], kFloats, target);
    }
  }
}

// The same for any number of rows. The last is repeated to fill a vector.
template <class RowAt>
HWY_INLINE void TransposeRows(int64_t count, RowAt row_at, int64_t columns,
                              float* target, int64_t stride) {
  for (int64_t first = 0; first < count; first += kLanes) {
    const float* rows[kLanes];
#pragma clang loop vectorize(disable) unroll(disable)
    for (int64_t i = 0; i < kLanes; ++i)
      rows[i] = row_at(std::min(first + i, count - 1));
    Transpose(rows, columns, target + first, stride);
  }
}

bool IsAllZero(const float* row, int64_t count) {
  auto others = hn::MaskFalse(kFloats);
  ForEachVector(count, [&](auto at) HWY_ATTR {
    others = hn::Or(others, hn::Not(hn::Eq(at.Load(row), Splat(0))));
  });
  return hn::AllFalse(kFloats, others);
}

class BlockAttention {
 public:
  BlockAttention(const QueryBlock<float>& block, float* scratch,
                 const PartialAttention<float>& result)
      : block_(block),
        result_(result),
        width_(RoundUp(block.rows, kLanes)),
        scores_(scratch),
        bias_(scores_ + kTileKeys * width_),
        queries_(bias_ + kTileKeys * kMostBlockRows),
        outputs_(queries_ + block.k.size * width_),
        widened_(outputs_ + RoundUp(block.v.size, kMostProductRows) * width_) {}

  void Run(KeyRange keys) {
    TransposeRows(
        block_.rows, [&](int64_t row) { return block_.queries[row]; },
        block_.k.size, queries_, width_);
    for (int64_t i = 0; i < width_; i += kLanes) {
      hn::Store(Splat(kHidden<float>), kFloats, largest_ + i);
      hn::Store(Splat(0), kFloats, result_.sums + i);
    }
    const auto tile_at = [&](int64_t key) {
      return KeyRange{key, std::min(key + kTileKeys, keys.end)};
    };
    for (KeyRange tile = tile_at(keys.begin); tile.size() > 0;
         tile = tile_at(tile.end)) {
      Score(tile);
      Weigh(tile.size());
      Combine(tile, tile.begin == keys.begin, tile_at(tile.end));
    }
    TransposeRows(
        block_.v.size, [&](int64_t i) { return outputs_ + i * width_; },
        block_.rows, result_.values, result_.stride);
  }

 private:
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
    static constexpr auto kTable =
        MakePanelTable(std::make_integer_sequence<int, kPanelVectors>());
    product.upcoming_bytes =
        product.upcoming.size * block_.format->element_bytes;
    kTable[width_ / kLanes - 1](product);
  }

  void Score(KeyRange tile) {
    const bool has_bias = block_.has_mask() && StageBias(tile);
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
    const int64_t count = tile.size() * width_;
    if (block_.softcap != 0) Softcap(scores_, block_.softcap, count);
    if (has_bias) AddBias(scores_, bias_, block_.hiding, count);
    if (tile.begin < block_.visible[block_.rows - 1].begin ||
        tile.end > block_.visible[0].end)
      HideOutsideWindows(tile);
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
      is_zero = is_zero && IsAllZero(rows[i], tile.size());
    }
    if (is_zero) return false;
    TransposeRows(
        block_.rows, [&](int64_t i) { return rows[i]; }, tile.size(), bias_,
        width_);
    return true;
  }

  void HideOutsideWindows(KeyRange tile) {
    // From the tile's first key, so that a float holds them exactly.
    HWY_ALIGN float begins[kMostBlockRows], ends[kMostBlockRows];
#pragma clang loop vectorize(disable) unroll(disable)
    for (int64_t i = 0; i < width_; ++i) {
      const KeyRange visible =
          Within(block_.visible[std::min(i, block_.rows - 1)], tile);
      begins[i] = static_cast<float>(visible.begin - tile.begin);
      ends[i] = static_cast<float>(visible.end - tile.begin);
    }
    for (int64_t i = 0; i < width_; i += kLanes) {
      const FloatVector begin = hn::Load(kFloats, begins + i);
      const FloatVector end = hn::Load(kFloats, ends + i);
      FloatVector key = Splat(0);
#pragma nounroll
      for (int64_t j = 0; j < tile.size(); ++j, key = hn::Add(key, Splat(1))) {
        float* const scores = scores_ + j * width_ + i;
        const auto is_visible = hn::And(hn::Ge(key, begin), hn::Lt(key, end));
        hn::Store(hn::IfThenElse(is_visible, hn::Load(kFloats, scores),
                                 Splat(kHidden<float>)),
                  kFloats, scores);
      }
    }
  }

  // Turns scores into weights, by the largest score so far. The maximum may
  // miss a NaN, which still reaches the sum.
  void Weigh(int64_t keys) {
    const int64_t width = width_;
    for (int64_t i = 0; i < width; i += kLanes) {
      float* const scores = scores_ + i;
      const FloatVector before = hn::Load(kFloats, largest_ + i);
      FloatVector even = before, odd = before;
#pragma nounroll
      for (int64_t j = 0; j < (keys + 1) / 2; ++j) {
        even = hn::Max(even, hn::Load(kFloats, scores + j * width));
        odd = hn::Max(odd, hn::Load(kFloats, scores + (keys - 1 - j) * width));
      }
      const FloatVector largest = hn::Max(even, odd);
      const FloatVector top =
          hn::IfThenZeroElse(hn::Eq(largest, Splat(kHidden<float>)), largest);
      FloatVector sum = Splat(0);
#pragma nounroll
      for (int64_t j = 0; j < keys; ++j) {
        const FloatVector weight = ExpOfNonPositive(
            kFloats, hn::Sub(hn::Load(kFloats, scores + j * width), top));
        hn::Store(weight, kFloats, scores + j * width);
        sum = hn::Add(sum, weight);
      }
      const FloatVector keep = ExpOfNonPositive(kFloats, hn::Sub(before, top));
      hn::Store(keep, kFloats, keep_ + i);
      hn::Store(largest, kFloats, largest_ + i);
      hn::Store(top, kFloats, result_.tops + i);
      hn::Store(hn::MulAdd(hn::Load(kFloats, result_.sums + i), keep, sum),
                kFloats, result_.sums + i);
    }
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
              .upcoming = block_.k.Slice(next)});
  }

  // For each row, the largest score so far, and what the last tile's change of
  // that makes of the earlier weights.
  HWY_ALIGN float largest_[kMostBlockRows];
  HWY_ALIGN float keep_[kMostBlockRows];
  const QueryBlock<float>& block_;
  const PartialAttention<float>& result_;
  const int64_t width_;  // Of the panels.
  float* const scores_;
  float* const bias_;
  float* const queries_;
  float* const outputs_;
  float* const widened_;  // A tile of 16-bit keys or values.
};

void AttendBlock(const QueryBlock<float>& block, KeyRange keys, float* scratch,
                 const PartialAttention<float>& result) {
  BlockAttention(block, scratch, result).Run(keys);
}

constexpr ManyQueriesKernel kKernel = {kLanes, kPanelVectors* kLanes,
                                       AttendBlock};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const ManyQueriesKernel& ChooseManyQueriesKernel() {
  return *TENON_DISPATCH(kKernel);
}

int64_t ManyQueriesScratch(int64_t key_size, int64_t value_size) {
  return kMostBlockRows *
         (2 * kMostBlockRows + key_size + RoundUp(value_size, kMostLanes) +
          std::max(key_size, value_size));
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
