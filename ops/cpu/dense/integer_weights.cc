#include "ops/cpu/dense/integer_weights.h"

#include "ops/cpu/quantized/block_multiplier.h"

namespace tenon::cpu {

DenseTiling IntegerWeights::Tiling(const DenseInput& /*input*/) const {
  // After the multiplier's space come a scale and a zero point for each column.
  return {.panel_width = layout.config->panel_width,
          .scratch_bytes = BlockMultiplier(layout).dense_bytes() +
                           2 * layout.columns * sizeof(float)};
}

void IntegerWeights::Multiply(const std::byte* packed,
                              const LayerQuantization& quantization,
                              const DenseInput& input, const DenseTile& tile,
                              std::byte* scratch) const {
  const ProductPart& part = tile.part;
  const BlockMultiplier multiplier(layout);
  auto* const scales =
      reinterpret_cast<float*>(scratch + multiplier.dense_bytes());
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

  SmallVector<BlockMultiplier::Piece> pieces;
  for (const auto [data, depth] : input.pieces) {
    pieces.push_back(
        {reinterpret_cast<const uint8_t*>(data) + part.row * depth, depth});
  }
  const PackedWeights weights = {reinterpret_cast<const int8_t*>(packed) +
                                     part.column * ColumnBytes(layout.steps()),
                                 zero_points, zeros.is_signed};
  const IntegerOutput output = {.type = quantization.output_type,
                                .data = tile.output,
                                .stride = tile.stride,
                                .column_scales = scales,
                                .scale = quantization.output_scale,
                                .zero_point = quantization.output_zero_point,
                                .epilogue = tile.epilogue};
  multiplier.RunDense(
      {.rows = part.rows, .columns = part.columns}, pieces,
      {&quantization.input_zero_point, true, quantization.input_is_signed},
      weights, output, scratch);
}

}  // namespace tenon::cpu
