// The one-thread integer GEMM of rounded rows (rounded_rows.h) and
// block-quantised weights (code_groups.h). Each run is summed exactly in
// integers, and the runs are then scaled and added in float32, in order. So no
// split of the rows or columns changes a result.

#ifndef TENON_OPS_CPU_QUANTIZED_CODE_GEMM_H_
#define TENON_OPS_CPU_QUANTIZED_CODE_GEMM_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "ops/cpu/features.h"
#include "ops/cpu/quantized/code_groups.h"
#include "ops/cpu/quantized/rounded_rows.h"
#include "ops/shared/epilogue.h"

namespace tenon::cpu {

// A whole number of every configuration's tiles.
inline constexpr int64_t kCodeGemmColumns = 2 * kGroupColumns;

// Whether the kernels take weights of this format.
inline bool SuitsCodeGemm(const CodeFormat& format) {
  return format.bits >= 4 && format.codebook == nullptr &&
         format.block_length % 16 == 0 &&
         format.zero_points != ZeroPoints::kFloats;
}

// What the kernels take from each code. Arm multiplies only bytes of one sign.
constexpr int32_t CodeShift([[maybe_unused]] int bits) {
#if defined(__aarch64__)
  if (bits == 8) return 128;
#endif
  return 0;
}

// c = activation(a * b + bias + residual)
struct CodeGemm {
  RowFormat a_format;
  const std::byte* a;
  CodeFormat b_format;
  const std::byte* b;  // It starts on a group.
  int64_t rows;
  int64_t columns;
  float* c;
  int64_t c_stride;
  Epilogue<float> epilogue;
};

struct CodeGemmConfig {
  // How rows must be rounded to meet these weights.
  RowFormat RowFormatFor(const CodeFormat& weights) const;

  std::string_view name;
  CpuFeatures needs;
  int64_t longest_run;
  void (*multiply)(const CodeGemm& gemm);
};

std::span<const CodeGemmConfig> CodeGemmConfigs();
const CodeGemmConfig& ChooseCodeGemmConfig();

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_CODE_GEMM_H_
