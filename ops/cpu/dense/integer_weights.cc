#include "ops/cpu/dense/integer_weights.h"

#include "ops/cpu/quantized/block_multiplier.h"

namespace tenon::cpu {

DenseTiling IntegerWeights::Tiling(const DenseInput& /*input*/) const {
  // After the multiplier's space come a scale and a zero point for each column.
  return {.panel_width = layout.config->panel_width,
          .scratch_bytes = BlockMultiplier(layout).bytes() +
                           2 * layout.columns * sizeof(float)};
}

void IntegerWeights::Multiply(const std::byte* packed,
                              const LayerQuantization& quantization,
                              const DenseInput& input, const DenseTile& tile,
                              std::byte* scratch) const {
  const ProductPart& part = tile.part;
  const BlockMultiplier multiplier(layout);
  auto* const scales = reinterpret_cast<float*>(scratch + multiplier.bytes());
  float* const zero_points = scales + part.columns;
  const ByteArray zeros = quantization.zero_points;
  for (int64_t j = 0; j < part.columns; ++j) {
    const int64_t column = part.column + j;
    scales[j] = quantization.input_scale *
                quantization.scales[column * quantization.scale_step];
    const uint8_t zero = zeros.data != nullptr
                             ? zeros.data[column * quantization.zero_point_step]
                             : 0;
    zero_points[j] = static_cast<float>((zero ^ zeros.flip()) - zeros.flip());
  }

  const auto row_of = [&](const DenseInput::Piece& piece, int64_t row) {
    return ByteArray{reinterpret_cast<const uint8_t*>(piece.data),
                     quantization.input_is_signed}
        .From((part.row + row) * piece.depth);
  };
  const auto gather = [&](int64_t first, int64_t rows, uint8_t* block) {
    for (int64_t i = 0; i < rows; ++i) {
      uint8_t* target = block + i * multiplier.stride();
      for (const DenseInput::Piece& piece : input.pieces) {
        CopyUnsigned(row_of(piece, first + i), piece.depth, target);
        target += piece.depth;
      }
    }
  };
  const BlockMultiplier::Left left = {
      .values = row_of(input.pieces[0], 0),
      .is_dense = input.is_plain(),
      .zero_points = &quantization.input_zero_point,
      .share_zero_point = true,
      .gather = gather};
  const PackedWeights weights = {reinterpret_cast<const int8_t*>(packed) +
                                     part.column * ColumnBytes(layout.depth()),
                                 zero_points, zeros.is_signed};
  const IntegerOutput output = {.type = quantization.output_type,
                                .data = tile.output,
                                .stride = tile.stride,
                                .column_scales = scales,
                                .scale = quantization.output_scale,
                                .zero_point = quantization.output_zero_point,
                                .epilogue = tile.epilogue};
  multiplier.Run({.rows = part.rows, .columns = part.columns}, left, weights,
                 output, scratch);
}

}  // namespace tenon::cpu
