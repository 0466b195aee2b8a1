// The vector loops of an elementwise chain: see chain.h.

#ifndef TENON_OPS_CPU_ELEMENTWISE_CHAIN_STAGE_H_
#define TENON_OPS_CPU_ELEMENTWISE_CHAIN_STAGE_H_

#include <cstddef>
#include <cstdint>
#include <span>

namespace tenon::cpu {

// The most floats that a stage holds in registers at a time.
inline constexpr int64_t kChainStrip = 128;

// Changes an accumulator x, which is in registers, given an operand y.
struct ChainInstruction {
  enum class Kind : uint8_t {
    kAdd,
    kSubtract,
    kSubtractFrom,  // y - x
    kMultiply,
    kDivide,
    kDivideInto,  // y / x
    kMaximum,
    kMinimum,
    kPRelu,
    // These have no operand.
    kSquare,
    kClamp,
  };

  Kind kind;
  size_t operand = 0;  // An index into the tiles.
  float min = 0;
  float max = 0;
};

// A value's elements for one tile of the output.
struct ChainTile {
  const float* data;
  // All ones, or 0 where `data` has kChainStrip copies of a single number.
  int64_t index_mask;
};

// Takes `count` elements of tiles[source] through the instructions. The target
// may be any of the tiles.
void RunChainStage(size_t source,
                   std::span<const ChainInstruction> instructions,
                   const ChainTile* tiles, int64_t count, float* target);

// Rows of an input that broadcasts. A stride may be 0, and that of the columns
// is otherwise 1.
struct BroadcastRows {
  int64_t rows;
  int64_t columns;
  int64_t row_stride;
  int64_t column_stride;
};

// Writes them side by side, and may overwrite one vector past their end.
void WriteOutRows(const float* source, const BroadcastRows& rows,
                  float* target);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_CHAIN_STAGE_H_
