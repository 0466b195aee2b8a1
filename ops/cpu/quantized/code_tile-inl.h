// A tile of the GEMM of code_gemm.h, whose sum `i` is a vector of columns in
// row i / kVectors.
//
// A *dot* is a way to sum a run. Its Begin takes what the zero points take from
// the sums. Each Add takes WordRows rows of words, and as many bytes of each
// row from `at` on as those have codes for a column. End gives a sum.

#if defined(TENON_OPS_CPU_QUANTIZED_CODE_TILE_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_QUANTIZED_CODE_TILE_INL_H_
#undef TENON_OPS_CPU_QUANTIZED_CODE_TILE_INL_H_
#else
#define TENON_OPS_CPU_QUANTIZED_CODE_TILE_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hwy/highway.h"
#include "ops/cpu/quantized/code_groups-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE::code_groups {

// Each sum takes two registers, an integer and a float. Where the floats spill,
// that costs little, since a run touches each once.
inline constexpr int kVectors = HWY_ARCH_ARM_A64 ? 4 : 2;
inline constexpr int kMostRows = kLanes == 16 ? 6 : 4;
inline constexpr int64_t kTileColumns = kVectors * kLanes;

// With vectors of 16 lanes, a tile is two groups. Otherwise it lies in one.
inline constexpr bool kSpansGroups = kTileColumns > kGroupColumns;

struct Tile {
  // Of vector `v`.
  int64_t GroupOffset(int v) const {
    return kSpansGroups ? v * second_group : 0;
  }
  int64_t ColumnOf(int v) const {
    return kSpansGroups ? 0 : column + v * kLanes;
  }

  // A tile with fewer rows or columns than the kernel's repeats its last.
  const std::byte* rows[kMostRows];
  const std::byte* group;
  int64_t second_group;  // In bytes from the first.
  int64_t column;        // Within the group.
};

template <typename T>
HWY_INLINE T Read(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

// For a dot whose sums are the tile's own all along.
struct InPlaceSums {
  static HWY_INLINE WordVector Begin(const WordVector* starts, int i) {
    return starts[i];
  }
  static HWY_INLINE WordVector End(const WordVector* sums,
                                   const WordVector* /*starts*/, int i) {
    return sums[i];
  }
};

}  // namespace tenon::cpu::HWY_NAMESPACE::code_groups
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_QUANTIZED_CODE_TILE_INL_H_
