#include "ops/cpu/dense/dense_layer.h"

#include <algorithm>

#include "ops/cpu/wide_loop.h"
#include "runtime/base/shape.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

// So many factors of a gate stay in the L2 cache until they are used.
constexpr int64_t kGateElements = 64 * 1024;

DenseTile TileOf(const DenseOutput& output, const ProductPart& part) {
  return {part,
          output.data +
              (part.row * output.columns + part.column) * output.element_size,
          output.columns, output.epilogue.From(part.row, part.column)};
}

void MultiplyByFactors(const DenseTile& gates, const DenseTile& factors) {
  RunWide([&] {
    const int64_t columns = gates.part.columns;
    for (int64_t i = 0; i < gates.part.rows; ++i) {
      float* __restrict const row =
          reinterpret_cast<float*>(gates.output) + i * gates.stride;
      const float* const by =
          reinterpret_cast<float*>(factors.output) + i * factors.stride;
#pragma clang loop interleave_count(1) unroll(disable)
      for (int64_t j = 0; j < columns; ++j) row[j] *= by[j];
    }
  });
}

}  // namespace

DensePlan::DensePlan(int64_t rows, int64_t depth, int64_t gated_columns,
                     const DenseTiling& tiling, int threads)
    : rows_(rows),
      depth_(depth),
      tiling_(tiling),
      gate_bytes_(
          RoundUp(std::min(kGateElements, rows * gated_columns) * sizeof(float),
                  kAlignment)),
      thread_bytes_(gate_bytes_ + RoundUp(tiling.scratch_bytes, kAlignment)),
      threads_(threads) {}

void DensePlan::Run(std::span<const DenseOutput> outputs, Multiply multiply,
                    std::byte* scratch, ThreadPool& pool) const {
  const int64_t width = tiling_.panel_width;
  int64_t widest = 0;
  for (const DenseOutput& output : outputs)
    widest = std::max(widest, output.columns);
  const auto run_part = [&](const ProductPart& part, int thread) {
    std::byte* const own_scratch = scratch + thread * thread_bytes_;
    if (gate_bytes_ > 0) {
      // Expanded weights serve as many rows as the factors leave room for.
      const int64_t most_rows =
          std::max(kBlockRows, kGateElements / tiling_.most_columns /
                                   kTileRows * kTileRows);
      const auto run_rows = [&](int64_t row, int64_t rows) {
        RunColumns(outputs.data(), 0, {0, row, rows, part.column, part.columns},
                   multiply, own_scratch);
      };
      return ForEachRowBlock(part, run_rows, most_rows);
    }
    // A thread takes the same share of each output. So a head's queries, keys
    // and values are in the cache of the thread that will attend with them.
    for (size_t i = 0; i < outputs.size(); ++i) {
      const auto own_column = [&](int64_t column) {
        const int64_t panel = CeilDiv(column, width) *
                              CeilDiv(outputs[i].columns, width) /
                              CeilDiv(widest, width);
        return std::min(panel * width, outputs[i].columns);
      };
      const int64_t first = own_column(part.column),
                    end = own_column(part.column + part.columns);
      RunColumns(&outputs[i], i, {0, part.row, part.rows, first, end - first},
                 multiply, own_scratch);
    }
  };
  ForEachPart({1, rows_, widest, depth_ * std::ssize(outputs)}, width, pool,
              run_part);
}

[[gnu::noinline]] void DensePlan::RunColumns(const DenseOutput* outputs,
                                             size_t index, ProductPart part,
                                             Multiply multiply,
                                             std::byte* scratch) const {
  const int64_t end = part.column + part.columns, width = tiling_.panel_width;
  int64_t step = tiling_.most_columns;
  if (gate_bytes_ > 0)
    step = std::min(step, kGateElements / part.rows / width * width);
  for (; part.column < end; part.column += step) {
    part.columns = std::min(step, end - part.column);
    const DenseTile tile = TileOf(outputs[0], part);
    multiply(index, tile, scratch + gate_bytes_);
    if (gate_bytes_ == 0) continue;
    const DenseTile factors = {part, scratch,
                               std::min(step, outputs[1].columns),
                               outputs[1].epilogue.From(part.row, part.column)};
    multiply(index + 1, factors, scratch + gate_bytes_);
    MultiplyByFactors(tile, factors);
  }
}

}  // namespace tenon::cpu
