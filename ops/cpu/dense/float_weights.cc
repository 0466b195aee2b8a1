#include "ops/cpu/dense/float_weights.h"

#include <type_traits>

#include "ops/cpu/convert/half.h"
#include "ops/cpu/gemm/pack.h"
#include "runtime/element_type.h"

namespace tenon::cpu {
namespace {

// A whole number of panels in every configuration.
constexpr int64_t kWidenedColumns = 64;

template <typename T>
constexpr bool kIsNarrow = sizeof(T) < sizeof(float);

}  // namespace

template <typename T>
void FloatWeights<T>::Pack(const T* source, bool transposed, std::byte* packed,
                           ThreadPool& pool) const {
  using Bits = std::conditional_t<kIsNarrow<T>, uint16_t, T>;
  if (depth == 0) return;
  PackPanels<Bits>({.data = reinterpret_cast<const Bits*>(source),
                    .columns = columns,
                    .run_length = depth,
                    .row_stride = transposed ? 1 : columns,
                    .column_stride = transposed ? depth : 1},
                   reinterpret_cast<Bits*>(packed), pool, config.panel);
}

template <typename T>
DenseTiling FloatWeights<T>::Tiling(const DenseInput& input) const {
  DenseTiling tiling = {.panel_width = config.panel.width,
                        .scratch_bytes = input.ScratchBytes()};
  if constexpr (kIsNarrow<T>) {
    tiling.most_columns = kWidenedColumns;
    tiling.scratch_bytes += kWidenedColumns * depth * sizeof(float);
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
    Widen(panels, wide, depth * RoundUp(tile.part.columns, config.panel.lanes));
    input.Multiply(config, wide, tile, scratch);
  } else {
    input.Multiply(config, panels, tile, scratch);
  }
}

template struct FloatWeights<float>;
template struct FloatWeights<Float16>;
template struct FloatWeights<BFloat16>;

}  // namespace tenon::cpu
