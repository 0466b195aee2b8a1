// The one-thread work on block-quantised weights, for
// ops/cpu/dense/block_quantized_weights.h: a group of 16 columns.
//
// A group is stored block by block, as rows of one 32-bit word a column: the
// scales, the zeros, and then the codes. A word holds as many neighbouring
// codes of its column as fit, the first in its low bits.

#ifndef TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_H_
#define TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/shape.h"

namespace tenon::cpu {

inline constexpr int64_t kGroupColumns = 16;

struct CodeFormat {
  int64_t blocks() const { return CeilDiv(depth, block_length); }
  int64_t codes_per_word() const { return 32 / bits; }
  // Of one block of a group.
  int64_t block_words() const {
    return (2 + CeilDiv(block_length, codes_per_word())) * kGroupColumns;
  }
  size_t group_bytes() const {
    return blocks() * block_words() * sizeof(uint32_t);
  }

  int bits = 4;  // 2, 4 or 8.
  int64_t depth = 0;
  int64_t block_length = 1;
  const float* codebook = nullptr;  // Only for 4 bits.
};

// Sets 16 sums, of a row of `depth` floats times the group.
void RowTimesGroup(const CodeFormat& format, const float* row,
                   const std::byte* group, float* sums);

// Writes the group's first `columns` columns, rounded up to whole vectors, as
// `depth` rows.
void DecodeGroup(const CodeFormat& format, const std::byte* group,
                 int64_t columns, float* rows, int64_t stride);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_H_
