#include "ops/cpu/quantized/block_multiplier.h"

#include <algorithm>

#include "ops/cpu/features.h"
#include "ops/cpu/quantized/byte_maps.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kLeastRows = 2 * kStripRows;
constexpr int64_t kMostRows = 40 * kStripRows;

// A block takes half of the cache.
int64_t RowsOfBlock(const WeightLayout& layout) {
  // Windows that are read where they lie share most of their bytes.
  const int64_t row_bytes =
      layout.config->is_direct ? std::min(layout.depth(), 2 * layout.run_length)
                               : 3 * layout.depth() / 2;
  return std::clamp<int64_t>(
      CacheBytes() / 2 / (row_bytes + 1) / kLeastRows * kLeastRows, kLeastRows,
      kMostRows);
}

uint64_t StepTableBytes(int64_t steps) {
  return RoundUp(steps * sizeof(uint32_t), kAlignment);
}

}  // namespace

BlockMultiplier::BlockMultiplier(const WeightLayout& layout)
    : layout_(layout), steps_(layout.steps()), rows_(RowsOfBlock(layout)) {}

uint64_t BlockMultiplier::bytes() const {
  return StepTableBytes(steps_) +
         RoundUp(layout_.config->prepared_bytes(rows_, steps_), kAlignment);
}

void BlockMultiplier::Run(const ProductPart& part, const Left& left,
                          const PackedWeights& b, const IntegerOutput& output,
                          std::byte* scratch) const {
  auto* const steps = reinterpret_cast<uint32_t*>(scratch);
  uint32_t* next_step = steps;
  for (const uint32_t segment : left.segments) {
    for (int64_t k = 0; k < left.segment_length; k += kStepLength)
      *next_step++ = segment + k;
  }
  const uint8_t* starts[kMostRows];
  int32_t zero_points[kMostRows], totals[kMostRows];
  const auto [zeros, are_shared, are_signed] = left.zero_points;
  for (int64_t row = part.row, end = row + part.rows; row < end;) {
    const int64_t even_share =
        RoundUp(CeilDiv(end - row, CeilDiv(end - row, rows_)), kStripRows);
    const int64_t rows =
        left.read(row, std::span(starts, std::min(even_share, end - row)));
    for (int64_t i = 0; i < (are_shared ? 1 : rows); ++i) {
      zero_points[i] = static_cast<int32_t>(zeros[are_shared ? 0 : row + i]) +
                       (are_signed ? 128 : 0);
    }
    const ByteRows a = {.starts = std::span(starts, rows),
                        .segments = left.segments,
                        .steps = std::span(steps, steps_),
                        .segment_length = left.segment_length,
                        .zero_points = zero_points,
                        .share_zero_point = are_shared,
                        .prepared = scratch + StepTableBytes(steps_)};
    for (int64_t matrix = 0; matrix < left.matrices; ++matrix) {
      for (int64_t i = 0; matrix > 0 && i < rows; ++i)
        starts[i] += layout_.run_length;
      const int64_t column = matrix * layout_.columns + part.column;
      const int64_t offset =
          matrix * layout_.matrix_bytes() + part.column * ColumnBytes(steps_);
      MultiplyBlock(a, totals, b.From(offset, column), part.columns,
                    output.From(row, column));
    }
    row += rows;
  }
}

void BlockMultiplier::MultiplyBlock(ByteRows a, int32_t* totals,
                                    const PackedWeights& b, int64_t columns,
                                    const IntegerOutput& output) const {
  const auto symmetric = static_cast<float>(b.shift());
  if (std::count(b.zero_points, b.zero_points + columns, symmetric) < columns)
    a.totals = totals;
  layout_.config->prepare_rows(a, columns);
  for (int64_t j = 0; j < columns; j += kSumColumns) {
    layout_.config->multiply(a, b.From(j * ColumnBytes(steps_), j),
                             std::min(kSumColumns, columns - j),
                             output.From(0, j));
  }
}

uint64_t BlockMultiplier::dense_bytes() const {
  return bytes() + RoundUp(rows_ * steps_ * kStepLength, kAlignment);
}

void BlockMultiplier::RunDense(const ProductPart& part,
                               std::span<const Piece> pieces,
                               const ZeroPoints& zero_points,
                               const PackedWeights& b,
                               const IntegerOutput& output,
                               std::byte* scratch) const {
  const int64_t depth = layout_.depth();
  auto* const copies = reinterpret_cast<uint8_t*>(scratch + bytes());
  const auto read = [&](int64_t first, std::span<const uint8_t*> starts) {
    const int64_t rows = std::ssize(starts);
    const bool is_in_place = pieces.size() == 1 && !zero_points.are_signed &&
                             depth % kStepLength == 0;
    const uint8_t* const block =
        is_in_place ? pieces[0].data + first * depth : copies;
    for (int64_t i = 0; i < rows; ++i) starts[i] = block + i * depth;
    if (is_in_place) return rows;
    uint8_t* target = copies;
    for (const auto [data, width] : pieces) {
      const ByteArray source = {data + first * width, zero_points.are_signed};
      for (int64_t i = 0; i < rows; ++i)
        CopyUnsigned(source.From(i * width), width, target + i * depth);
      target += width;
    }
    return rows;
  };
  constexpr uint32_t kWholeRow[] = {0};
  Run(part, {kWholeRow, depth, zero_points, read}, b, output, scratch);
}

}  // namespace tenon::cpu
