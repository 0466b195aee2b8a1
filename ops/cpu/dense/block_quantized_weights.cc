#include "ops/cpu/dense/block_quantized_weights.h"

#include <algorithm>

#include "ops/shared/activations.h"

namespace tenon::cpu {
namespace {

// Fewer rows than this read the codes in less time than it takes to dequantise
// them.
constexpr int64_t kFewestRowsToDecode = 4;
static_assert(kFewestRowsToDecode <= kTileRows);

// The most bytes that each element of the input may become.
int MostDigits(const BlockQuantizedWeights& weights, const DenseInput& input) {
  if (!SuitsCodeGemm(weights.format) || !input.is_plain()) return 0;
  if (weights.rounds_input) return 1;
  return input.rows < kFewestRowsToDecode ? kMostDigits : 0;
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

size_t BlockQuantizedWeights::RoundedBytes(const DenseInput& input) const {
  const RowFormat rows =
      integer_config.RowFormatFor(format, MostDigits(*this, input));
  return input.rows * rows.digits * rows.row_bytes();
}

DenseInput::Rounded BlockQuantizedWeights::Round(const DenseInput& input,
                                                 std::byte* scratch,
                                                 ThreadPool& pool) const {
  const int most = MostDigits(*this, input);
  int digits = 1;
  for (int64_t i = 0; most > 1 && i < input.rows; ++i)
    digits = std::max(digits, DigitsNeeded(input.Row(i, nullptr), input.depth));
  if (digits > most) return {};
  const RowFormat rows = integer_config.RowFormatFor(format, digits);
  const int64_t stride = rows.digits * rows.row_bytes();
  pool.ForEachRange(
      input.rows, GrainFor(input.depth), [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i)
          RoundRow(rows, input.Row(i, nullptr), scratch + i * stride);
      });
  return {scratch, digits};
}

DenseTiling BlockQuantizedWeights::Tiling(const DenseInput& input) const {
  if (input.rows < kFewestRowsToDecode || MostDigits(*this, input) > 0)
    return {.panel_width = kCodeGemmColumns,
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
  if (input.rounded.data != nullptr) {
    const RowFormat rows =
        integer_config.RowFormatFor(format, input.rounded.digits);
    return integer_config.multiply(
        {.a_format = rows,
         .a = input.rounded.data +
              tile.part.row * rows.digits * rows.row_bytes(),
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
