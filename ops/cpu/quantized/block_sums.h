// The one-thread kernels under the integer products. Each writes at most
// kSumColumns columns of 32-bit sums, in rows that are kSumColumns apart.
//
// Without VNNI, both factors are widened to 16 bits and their products to 32.
// So either way nothing saturates. A sum that outgrows 32 bits wraps.

#ifndef TENON_OPS_CPU_QUANTIZED_BLOCK_SUMS_H_
#define TENON_OPS_CPU_QUANTIZED_BLOCK_SUMS_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "ops/cpu/conv/window.h"
#include "ops/cpu/features.h"
#include "ops/cpu/quantized/byte_array.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {

// The rows of the weights that one step of a product takes.
inline constexpr int64_t kGroupRows = 4;

constexpr int64_t ColumnBytes(int64_t depth) {
  return sizeof(int32_t) + RoundUp(depth, kGroupRows);
}

// As PackWeights leaves them.
struct PackedWeights {
  // The same from a later column, which starts `bytes` on.
  PackedWeights From(int64_t bytes, int64_t column) const {
    return {data + bytes, zero_points + column, were_signed};
  }

  // What packing took from each weight, and must go from its zero point too.
  int32_t shift() const { return were_signed ? 0 : 128; }

  const int8_t* data = nullptr;
  // One for each column of each matrix.
  const float* zero_points = nullptr;
  bool were_signed = false;
};

// Dense rows of the left operand, made unsigned like their zero points.
struct ByteRows {
  const uint8_t* data;
  int64_t rows;
  int64_t depth;
  // `depth`, filled up with zeros to whole groups.
  int64_t stride;
  const int32_t* zero_points;
  bool share_zero_point;

  // Room for `prepare_rows` to fill: as many elements as `data` has,
  int16_t* widened;
  // and for each row its sum less its zero points. Null if the weights have
  // none.
  int32_t* totals;
};

// The 8-bit GEMM for one kind of CPU: a packing, and the microkernels that read
// it.
struct IntegerGemmConfig {
  std::string_view name;
  CpuFeatures needs;
  int64_t panel_width;
  void (*prepare_rows)(const ByteRows& a);
  // `b` starts on a panel.
  void (*sum_products)(const ByteRows& a, const PackedWeights& b,
                       int64_t columns, int32_t* sums);
};

std::span<const IntegerGemmConfig> IntegerGemmConfigs();
const IntegerGemmConfig& ChooseIntegerGemmConfig();

// Some channels of some neighbouring windows of a depthwise convolution.
struct DepthwiseBlock {
  // Both start at the first channel, and `input` as the first window sees it.
  ByteArray input;
  PackedWeights weights;
  int32_t input_zero_point;
  int64_t all_channels;
  int64_t channels;
  int64_t windows;
};

void SumDepthwise(const DepthwiseBlock& block, const WindowSpan& span,
                  int32_t* sums);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_BLOCK_SUMS_H_
