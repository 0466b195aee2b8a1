// How block-quantised weights are packed, and the one-thread work on them in
// float32, for ops/cpu/dense/block_quantized_weights.h.
//
// A group of 16 columns is stored block by block: the scales, the zero points
// if there are any, and then the codes, as rows of one 32-bit word a column. A
// word holds as many neighbouring codes of its column as fit. The first four
// are in the low bits of its four bytes, the next four above them, and so on.
// So a shift and a mask give the four bytes that a dot product takes.

#ifndef TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_H_
#define TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/shape.h"
#include "runtime/element_type.h"

namespace tenon::cpu {

inline constexpr int64_t kGroupColumns = 16;
inline constexpr int64_t kWordRowBytes = kGroupColumns * sizeof(uint32_t);

// Each value is the bytes that one takes.
enum class ZeroPoints : uint8_t {
  kMiddle = 0,  // All are 2^(bits - 1).
  kCodes = 1,
  kFloats = 4,
};

struct CodeFormat {
  int64_t blocks() const { return CeilDiv(depth, block_length); }
  int64_t codes_per_word() const { return 32 / bits; }
  int64_t scale_size() const {
    return scale_type == ElementType::kFloat32 ? 4 : 2;
  }

  // In bytes, within one block of a group.
  int64_t zeros_offset() const { return kGroupColumns * scale_size(); }
  int64_t codes_offset() const {
    return zeros_offset() + kGroupColumns * static_cast<int>(zero_points);
  }
  int64_t block_bytes() const {
    return codes_offset() + CeilDiv(block_length * bits, 32) * kWordRowBytes;
  }
  uint64_t group_bytes() const { return blocks() * block_bytes(); }

  int bits = 4;  // 2, 4 or 8.
  int64_t depth = 0;
  int64_t block_length = 1;
  const float* codebook = nullptr;  // Only for 4 bits.
  // Or a 16-bit float that holds every scale exactly.
  ElementType scale_type = ElementType::kFloat32;
  ZeroPoints zero_points = ZeroPoints::kFloats;
};

// Sets 16 sums, of a row of `depth` floats times the group.
void RowTimesGroup(const CodeFormat& format, const float* row,
                   const std::byte* group, float* sums);

// Writes `columns` of the group's columns from `first` on, as `depth` rows.
// `first` starts a vector, and the columns are rounded up to whole vectors.
void DecodeGroup(const CodeFormat& format, const std::byte* group,
                 int64_t first, int64_t columns, float* rows, int64_t stride);

// Writes one of the group's columns.
void DecodeColumn(const CodeFormat& format, const std::byte* group,
                  int64_t column, float* values);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_H_
