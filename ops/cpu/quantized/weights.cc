#include "ops/cpu/quantized/weights.h"

#include <algorithm>
#include <cstring>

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

void PackPanel(const WeightLayout layout, ByteArray weights, int64_t columns,
               int64_t width, int8_t* panel) {
  int32_t sums[kSumColumns] = {};
  int8_t* const rows = panel + width * sizeof(int32_t);
  std::fill_n(rows, RoundUp(layout.depth(), kGroupRows) * width, 0);
  for (int64_t run = 0, row = 0; run < layout.runs; ++run) {
    for (int64_t i = 0; i < layout.run_length; ++i, ++row) {
      const ByteArray source = weights.From(run + i * layout.row_stride);
      int8_t* target =
          rows + row / kGroupRows * kGroupRows * width + row % kGroupRows;
      for (int64_t column = 0; column < columns; ++column) {
        const int8_t weight = Signed(source, column * layout.column_stride);
        target[kGroupRows * column] = weight;
        sums[column] =
            static_cast<int32_t>(static_cast<uint32_t>(sums[column]) + weight);
      }
    }
  }
  std::memcpy(panel, sums, width * sizeof(int32_t));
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
                                     int64_t channels, int64_t taps) {
  return {.of_filters = true,
          .matrices = groups,
          .columns = filters,
          .runs = taps,
          .run_length = channels,
          .row_stride = taps,
          .column_stride = channels * taps};
}

int64_t WeightLayout::matrix_bytes() const {
  return ColumnBytes(depth()) * RoundUp(columns, config->panel_width);
}

size_t WeightLayout::packed_bytes() const {
  return matrices * (is_depthwise() ? runs : matrix_bytes());
}

void PackWeights(const WeightLayout& layout, ByteArray weights, int8_t* packed,
                 ThreadPool& pool) {
  if (layout.packed_bytes() == 0) return;
  if (layout.is_depthwise()) return PackDepthwise(layout, weights, packed);
  const int64_t width = layout.config->panel_width;
  const int64_t panels = CeilDiv(layout.columns, width);
  const int64_t panel_bytes = ColumnBytes(layout.depth()) * width;
  const auto pack = [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t matrix = i / panels, column = i % panels * width;
      PackPanel(layout,
                weights.From(matrix * layout.depth() * layout.columns +
                             column * layout.column_stride),
                std::min(width, layout.columns - column), width,
                packed + i * panel_bytes);
    }
  };
  pool.ForEachRange(layout.matrices * panels, GrainFor(panel_bytes), pack);
}

}  // namespace tenon::cpu
