#include "ops/cpu/elementwise/chain_stage.h"

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/elementwise/chain_stage.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// One branch on an instruction's kind serves this many vectors, which leave
// half of the narrowest register file free.
constexpr int64_t kStripVectors = 8;
constexpr int64_t kLanes = hn::MaxLanes(FloatTag());
static_assert(kStripVectors * kLanes <= kChainStrip);

// `y(i)` is the operand of x[i]. The arithmetic is that of arithmetic.cc and of
// Clamp, and the branch keeps a product from fusing with the sum after it.
template <int64_t kVectors, class Operand>
HWY_INLINE void Execute(const ChainInstruction& instruction,
                        FloatVector (&x)[kVectors], Operand y) {
  using Kind = ChainInstruction::Kind;
  const auto each = [&](auto result) HWY_ATTR {
#pragma clang loop unroll(full)
    for (int64_t i = 0; i < kVectors; ++i) x[i] = result(i);
  };
  switch (instruction.kind) {
    case Kind::kAdd:
      return each([&](int64_t i) HWY_ATTR { return hn::Add(x[i], y(i)); });
    case Kind::kSubtract:
      return each([&](int64_t i) HWY_ATTR { return hn::Sub(x[i], y(i)); });
    case Kind::kSubtractFrom:
      return each([&](int64_t i) HWY_ATTR { return hn::Sub(y(i), x[i]); });
    case Kind::kMultiply:
      return each([&](int64_t i) HWY_ATTR { return hn::Mul(x[i], y(i)); });
    case Kind::kDivide:
      return each([&](int64_t i) HWY_ATTR { return hn::Div(x[i], y(i)); });
    case Kind::kDivideInto:
      return each([&](int64_t i) HWY_ATTR { return hn::Div(y(i), x[i]); });
    case Kind::kMaximum:
      return each([&](int64_t i) HWY_ATTR { return MaxOrNan(x[i], y(i)); });
    case Kind::kMinimum:
      return each([&](int64_t i) HWY_ATTR { return MinOrNan(x[i], y(i)); });
    case Kind::kPRelu:
      return each([&](int64_t i) HWY_ATTR {
        return hn::IfThenElse(hn::Lt(x[i], Splat(0)), hn::Mul(x[i], y(i)),
                              x[i]);
      });
    case Kind::kSquare:
      return each([&](int64_t i) HWY_ATTR { return hn::Mul(x[i], x[i]); });
    case Kind::kClamp:
      return each([&](int64_t i) HWY_ATTR {
        return ClampKeepingNan(x[i], Splat(instruction.min),
                               Splat(instruction.max));
      });
  }
}

HWY_INLINE const float* At(const ChainTile& tile, int64_t index) {
  return tile.data + (index & tile.index_mask);
}

HWY_FLATTEN void RunChainStage(size_t source,
                               std::span<const ChainInstruction> instructions,
                               const ChainTile* tiles, int64_t count,
                               float* target) {
  const FloatTag tag;
  const ChainTile first = tiles[source];
  int64_t at = 0;
  for (; at + kStripVectors * kLanes <= count; at += kStripVectors * kLanes) {
    FloatVector x[kStripVectors];
#pragma clang loop unroll(full)
    for (int64_t i = 0; i < kStripVectors; ++i)
      x[i] = hn::LoadU(tag, At(first, at) + i * kLanes);
    for (const ChainInstruction& instruction : instructions) {
      const float* const y = At(tiles[instruction.operand], at);
      Execute(instruction, x, [&](int64_t i) HWY_ATTR {
        return hn::LoadU(tag, y + i * kLanes);
      });
    }
#pragma clang loop unroll(full)
    for (int64_t i = 0; i < kStripVectors; ++i)
      hn::StoreU(x[i], tag, target + at + i * kLanes);
  }
  for (; at < count; at += kLanes) {
    const auto left = static_cast<size_t>(count - at);
    FloatVector x[] = {hn::LoadN(tag, At(first, at), left)};
    for (const ChainInstruction& instruction : instructions) {
      const FloatVector y =
          hn::LoadN(tag, At(tiles[instruction.operand], at), left);
      Execute(instruction, x, [&](int64_t /*i*/) HWY_ATTR { return y; });
    }
    hn::StoreN(x[0], tag, target + at, left);
  }
}

HWY_FLATTEN void WriteOutRows(const float* source, const BroadcastRows& given,
                              float* target) {
  const auto [rows, columns, row_stride, column_stride] = given;
  for (int64_t row = 0; row < rows; ++row) {
    const float* const from = source + row * row_stride;
    float* const to = target + row * columns;
#pragma clang loop unroll(disable)
    for (int64_t i = 0; i < columns; i += kLanes) {
      const auto left = static_cast<size_t>(columns - i);
      hn::StoreU(column_stride == 0 ? Splat(*from)
                                    : hn::LoadN(FloatTag(), from + i, left),
                 FloatTag(), to + i);
    }
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void RunChainStage(size_t source,
                   std::span<const ChainInstruction> instructions,
                   const ChainTile* tiles, int64_t count, float* target) {
  TENON_DISPATCH(RunChainStage)(source, instructions, tiles, count, target);
}

void WriteOutRows(const float* source, const BroadcastRows& rows,
                  float* target) {
  TENON_DISPATCH(WriteOutRows)(source, rows, target);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
