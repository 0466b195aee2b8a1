#include "ops/cpu/dense/float_weights.h"

#include <algorithm>
#include <type_traits>

#include "ops/cpu/convert/half.h"
#include "ops/cpu/gemm/narrow_product.h"
#include "ops/cpu/gemm/pack.h"
#include "ops/cpu/gemm/partition.h"
#include "ops/cpu/gemm/weight_panels.h"
#include "runtime/element_type.h"

namespace tenon::cpu {
namespace {

template <typename T>
constexpr bool kIsNarrow = sizeof(T) < sizeof(float);

bool WidensInRegisters(const DenseInput& input) {
  return input.is_plain() && input.depth > 0 && input.depth <= kDeepestInFloat;
}

}  // namespace

template <typename T>
void FloatWeights<T>::Pack(const T* source, bool transposed, std::byte* packed,
                           ThreadPool& pool) const {
  using Bits = std::conditional_t<kIsNarrow<T>, uint16_t, T>;
  const PackSource<Bits> matrix = {
      .data = reinterpret_cast<const Bits*>(source),
      .columns = columns,
      .run_length = depth,
      .row_stride = transposed ? 1 : columns,
      .column_stride = transposed ? depth : 1};
  auto* const panels = reinterpret_cast<Bits*>(packed);
  std::fill_n(packed + panel_bytes(), kAlignment, std::byte());
  if (depth == 0) return;
  if constexpr (kIsNarrow<T>) {
    PackPanels(matrix, panels, pool, config.panel);
  } else {
    packed[panel_bytes()] =
        std::byte{PackWeightPanels(matrix, panels, pool, config.panel)};
  }
}

template <typename T>
void FloatWeights<T>::ReadColumn(const std::byte* packed, int64_t column,
                                 float* values) const {
  const int64_t first = column - column % config.panel.width;
  const int64_t width = std::min(config.panel.width,
                                 RoundUp(columns - first, config.panel.lanes));
  const T* const top =
      reinterpret_cast<const T*>(packed) + first * depth + (column - first);
  constexpr int64_t kChunk = 256;
  for (int64_t k = 0; k < depth; k += kChunk) {
    const int64_t count = std::min(kChunk, depth - k);
    T chunk[kChunk];
    for (int64_t i = 0; i < count; ++i) chunk[i] = top[(k + i) * width];
    if constexpr (kIsNarrow<T>) {
      Widen(chunk, values + k, count);
    } else {
      std::copy_n(chunk, count, values + k);
    }
  }
}

template <typename T>
DenseTiling FloatWeights<T>::Tiling(const DenseInput& input) const {
  DenseTiling tiling = {.panel_width = config.panel.width,
                        .scratch_bytes = input.ScratchBytes()};
  if constexpr (kIsNarrow<T>) {
    if (WidensInRegisters(input)) {
      tiling.panel_width = kNarrowColumns;
    } else {
      tiling.most_columns = kNarrowColumns;
    }
    tiling.scratch_bytes += kNarrowColumns * depth * sizeof(float);
  }
  return tiling;
}

template <typename T>
void FloatWeights<T>::Multiply(const std::byte* packed, const DenseInput& input,
                               const DenseTile& tile,
                               std::byte* scratch) const {
  const T* const panels =
      reinterpret_cast<const T*>(packed) + tile.part.column * depth;
  if constexpr (kIsNarrow<T>) {
    auto* const wide = reinterpret_cast<float*>(scratch + input.ScratchBytes());
    DenseTile rest = tile;
    int64_t done = 0;
    if (WidensInRegisters(input)) {
      done = tile.part.columns - tile.part.columns % kNarrowColumns;
      ForEachRowBlock(tile.part, [&](int64_t row, int64_t rows) {
        const int64_t above = row - tile.part.row;
        NarrowProduct<T>{
            .rows = rows,
            .columns = done,
            .depth = depth,
            .a = input.Row(row, nullptr),
            .b = panels,
            .c = reinterpret_cast<float*>(tile.output) + above * tile.stride,
            .c_stride = tile.stride,
            .epilogue = tile.epilogue.From(above, 0),
            .scratch = wide}
            .Run();
      });
      rest.part.columns -= done;
      rest.output += done * sizeof(float);
      rest.epilogue = tile.epilogue.From(0, done);
    }
    if (rest.part.columns == 0) return;
    Widen(panels + done * depth, wide,
          depth * RoundUp(rest.part.columns, config.panel.lanes));
    input.Multiply(config, wide, rest, scratch);
  } else {
    input.Multiply(config, panels, tile, scratch,
                   packed[panel_bytes()] != std::byte());
  }
}

template struct FloatWeights<float>;
template struct FloatWeights<Float16>;
template struct FloatWeights<BFloat16>;

}  // namespace tenon::cpu
