#include "ops/cpu/quantized/weights.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "ops/cpu/quantized/block_sums.h"
#include "ops/cpu/quantized/scaling.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

int8_t Signed(ByteArray weights, int64_t index) {
  return static_cast<int8_t>(weights.data[index] ^ weights.flip() ^ 128);
}

void PackDepthwise(const WeightLayout& layout, ByteArray weights,
                   int8_t* packed) {
  for (int64_t tap = 0; tap < layout.runs; ++tap) {
    for (int64_t filter = 0; filter < layout.matrices; ++filter) {
      *packed++ = Signed(weights, filter * layout.runs + tap);
    }
  }
}

// Interleaves four rows. A null one is zeros. kStride is that of the columns,
// or 0 if only `stride` gives it.
template <int64_t kStride>
void PackStep(const uint8_t* const (&rows)[kStepLength], int64_t stride,
              int64_t columns, uint8_t to_unsigned, uint32_t flip,
              uint32_t* __restrict words, uint32_t* __restrict sums) {
  if constexpr (kStride != 0) stride = kStride;
  std::fill_n(words, columns, 0);
  for (int i = 0; i < kStepLength; ++i) {
    const uint8_t* const row = rows[i];
    for (int64_t j = 0; j < columns; ++j) {
      const uint32_t weight =
          row != nullptr ? row[j * stride] ^ to_unsigned : 128;
      words[j] |= weight << 8 * i;
      sums[j] += weight - 128;
    }
  }
  for (int64_t j = 0; j < columns; ++j) words[j] ^= flip;
}

// Interleaves the words of each two steps.
void PairSteps(int8_t* packed, int64_t steps, int64_t width) {
  const uint64_t pair_bytes = 2 * width * kStepLength;
  uint32_t apart[2 * kSumColumns], paired[2 * kSumColumns];
  for (int64_t pair = 0; pair < steps / 2; ++pair, packed += pair_bytes) {
    std::memcpy(apart, packed, pair_bytes);
    for (int64_t j = 0; j < width; ++j) {
      paired[2 * j] = apart[j];
      paired[2 * j + 1] = apart[width + j];
    }
    std::memcpy(packed, paired, pair_bytes);
  }
}

void PackPanel(const WeightLayout layout, ByteArray weights, int64_t columns,
               int8_t* panel) {
  const int64_t width = layout.config->panel_width;
  const uint64_t step_bytes = width * kStepLength;
  const uint32_t flip = layout.config->is_direct ? 0x80808080 : 0;
  const auto pack_step = layout.column_stride == 1 ? PackStep<1> : PackStep<0>;
  uint32_t sums[kSumColumns] = {}, words[kSumColumns];
  std::fill_n(words, width, 0x80808080 ^ flip);
  int8_t* target = panel + step_bytes;
  for (int64_t first = 0; first < layout.runs; first += layout.segment_runs) {
    int64_t run = first, index = 0;
    for (int64_t k = 0; k < layout.segment_length(); k += kStepLength) {
      const uint8_t* rows[kStepLength] = {};
      for (int i = 0; i < kStepLength && k + i < layout.segment_length(); ++i) {
        rows[i] = weights.data + run + index * layout.row_stride;
        if (++index == layout.run_length) ++run, index = 0;
      }
      pack_step(rows, layout.column_stride, columns, weights.flip(), flip,
                words, sums);
      std::memcpy(target, words, step_bytes);
      target += step_bytes;
    }
  }
  std::memcpy(panel, sums, step_bytes);
  if (layout.config->pairs_steps)
    PairSteps(panel + step_bytes, layout.steps(), width);
}

// Each filter with weights for all the channels of its merged group.
std::vector<uint8_t> BlockDiagonal(const WeightLayout& layout,
                                   ByteArray weights) {
  const int64_t filters = layout.matrices * layout.columns;
  const int64_t given_depth = layout.depth() / layout.merged;
  std::vector<uint8_t> all(filters * layout.depth(), weights.flip() ^ 128);
  for (int64_t i = 0; i < filters; ++i) {
    const int64_t place = i % layout.columns / (layout.columns / layout.merged);
    std::copy_n(weights.data + i * given_depth, given_depth,
                all.data() + i * layout.depth() + place * given_depth);
  }
  return all;
}

}  // namespace

WeightLayout WeightLayout::OfMatrices(int64_t matrices, int64_t depth,
                                      int64_t columns) {
  return {.matrices = matrices,
          .columns = columns,
          .run_length = depth,
          .row_stride = columns,
          .column_stride = 1};
}

WeightLayout WeightLayout::OfFilters(int64_t groups, int64_t filters,
                                     int64_t channels, int64_t taps,
                                     int64_t line_taps) {
  return {.of_filters = true,
          .matrices = groups,
          .columns = filters,
          .runs = taps,
          .run_length = channels,
          // Another group's channels lie between a group's taps.
          .segment_runs = groups == 1 ? std::max<int64_t>(line_taps, 1) : 1,
          .row_stride = taps,
          .column_stride = channels * taps};
}

WeightLayout WeightLayout::WithGroupsMerged() const {
  constexpr int64_t kLanes = 16;
  if (is_depthwise() || depth() == 0 || columns == 0) return *this;
  int64_t count = std::max<int64_t>(kLanes / std::max(columns, run_length), 1);
  while (matrices % count != 0) --count;
  if (count == 1) return *this;
  WeightLayout layout =
      OfFilters(matrices / count, count * columns, count * run_length, runs);
  layout.merged = count;
  layout.config = config;
  return layout;
}

int64_t WeightLayout::matrix_bytes() const {
  return ColumnBytes(steps()) * RoundUp(columns, config->panel_width);
}

uint64_t WeightLayout::packed_bytes() const {
  return matrices * (is_depthwise() ? runs : matrix_bytes());
}

void PackWeights(const WeightLayout& layout, ByteArray weights, int8_t* packed,
                 ThreadPool& pool) {
  if (layout.packed_bytes() == 0) return;
  if (layout.is_depthwise()) return PackDepthwise(layout, weights, packed);
  std::vector<uint8_t> diagonal;
  if (layout.merged > 1) {
    diagonal = BlockDiagonal(layout, weights);
    weights.data = diagonal.data();
  }
  const int64_t width = layout.config->panel_width;
  const int64_t panels = CeilDiv(layout.columns, width);
  const int64_t panel_bytes = ColumnBytes(layout.steps()) * width;
  const auto pack = [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t matrix = i / panels, column = i % panels * width;
      PackPanel(layout,
                weights.From(matrix * layout.depth() * layout.columns +
                             column * layout.column_stride),
                std::min(width, layout.columns - column),
                packed + i * panel_bytes);
    }
  };
  pool.ForEachRange(layout.matrices * panels, GrainFor(panel_bytes), pack);
}

}  // namespace tenon::cpu
