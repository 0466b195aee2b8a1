#include "ops/cpu/dense/block_quantized_weights.h"

#include <algorithm>

#include "ops/shared/activations.h"

namespace tenon::cpu {
namespace {

// Fewer rows than this read the codes in less time than it takes to dequantise
// them.
constexpr int64_t kFewestRowsToDecode = 4;
static_assert(kFewestRowsToDecode <= kTileRows);

bool Rounds(const BlockQuantizedWeights& weights, const DenseInput& input) {
  return weights.rounds_input && SuitsCodeGemm(weights.format) &&
         input.is_plain();
}

void ApplyEpilogue(const float* sums, int64_t count,
                   const Epilogue<float>& epilogue, float* output) {
  const Activation& activation = epilogue.activation;
  for (int64_t j = 0; j < count; ++j) {
    float sum = sums[j] + (epilogue.bias != nullptr ? epilogue.bias[j] : 0);
    if (epilogue.residual != nullptr) sum += epilogue.residual[j];
    output[j] = activation.kind == Activation::Kind::kClamp
                    ? scalar::Clamp(sum, activation.min, activation.max)
                    : sum;
  }
}

// `group` is that of the tile's first column.
void MultiplyCodes(const CodeFormat& format, const std::byte* group,
                   const DenseInput& input, const DenseTile& tile,
                   float* scratch) {
  const ProductPart& part = tile.part;
  auto* const output = reinterpret_cast<float*>(tile.output);
  const float* rows[kFewestRowsToDecode];
  for (int64_t i = 0; i < part.rows; ++i)
    rows[i] = input.Row(part.row + i,
                        input.is_plain() ? nullptr : scratch + i * input.depth);
  for (int64_t j = 0; j < part.columns;
       j += kGroupColumns, group += format.group_bytes()) {
    for (int64_t i = 0; i < part.rows; ++i) {
      float sums[kGroupColumns];
      RowTimesGroup(format, rows[i], group, sums);
      ApplyEpilogue(sums, std::min(kGroupColumns, part.columns - j),
                    tile.epilogue.From(i, j), output + i * tile.stride + j);
    }
  }
  if (tile.epilogue.activation.needs_pass())
    tile.epilogue.activation.RunPass(output, part.rows, part.columns,
                                     tile.stride);
}

}  // namespace

uint64_t BlockQuantizedWeights::RoundedBytes(const DenseInput& input) const {
  if (!Rounds(*this, input)) return 0;
  return input.rows * integer_config.RowFormatFor(format).row_bytes();
}

void BlockQuantizedWeights::Round(DenseInput& input, std::byte* scratch,
                                  ThreadPool& pool) const {
  if (!Rounds(*this, input)) return;
  const RowFormat rows = integer_config.RowFormatFor(format);
  pool.ForEachRange(
      input.rows, GrainFor(input.depth), [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i)
          RoundRow(rows, input.Row(i, nullptr), scratch + i * rows.row_bytes());
      });
  input.rounded = scratch;
}

DenseTiling BlockQuantizedWeights::Tiling(const DenseInput& input) const {
  if (Rounds(*this, input)) return {.panel_width = kCodeGemmColumns};
  if (input.rows < kFewestRowsToDecode)
    return {.panel_width = kGroupColumns,
            .scratch_bytes = input.ScratchBytes()};
  const int64_t width = config.panel.width;
  return {.panel_width = width,
          .most_columns = width,
          .scratch_bytes =
              input.ScratchBytes() + width * format.depth * sizeof(float)};
}

void BlockQuantizedWeights::Multiply(const std::byte* packed,
                                     const DenseInput& input,
                                     const DenseTile& tile,
                                     std::byte* scratch) const {
  const int64_t first = tile.part.column, width = tile.part.columns;
  if (Rounds(*this, input)) {
    const RowFormat rows = integer_config.RowFormatFor(format);
    return integer_config.multiply(
        {.a_format = rows,
         .a = input.rounded + tile.part.row * rows.row_bytes(),
         .b_format = format,
         .b = GroupOf(packed, first),
         .rows = tile.part.rows,
         .columns = width,
         .c = reinterpret_cast<float*>(tile.output),
         .c_stride = tile.stride,
         .epilogue = tile.epilogue});
  }
  if (input.rows < kFewestRowsToDecode)
    return MultiplyCodes(format, GroupOf(packed, first), input, tile,
                         reinterpret_cast<float*>(scratch));
  auto* const panel = reinterpret_cast<float*>(scratch + input.ScratchBytes());
  for (int64_t j = 0; j < width; j += kGroupColumns) {
    // A panel may be narrower than a group.
    DecodeGroup(format, GroupOf(packed, first + j), first % kGroupColumns,
                std::min(kGroupColumns, width - j), panel + j,
                RoundUp(width, config.panel.lanes));
  }
  input.Multiply(config, panel, tile, scratch);
}

}  // namespace tenon::cpu
