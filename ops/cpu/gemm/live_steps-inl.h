// Finds the steps along the depth at which a strip of A has only zeros, as
// after a ReLU or in a convolution's padding, so that its tiles can skip them.
//
// Neighbouring pixels tend to have their zeros in the same channels: six rows
// of ResNet-50 leave about two thirds of the steps. Skipping each row's own
// zeros would leave half, but needs a load for every multiplication, and so
// takes as long.

#if defined(TENON_OPS_CPU_GEMM_LIVE_STEPS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_GEMM_LIVE_STEPS_INL_H_
#undef TENON_OPS_CPU_GEMM_LIVE_STEPS_INL_H_
#else
#define TENON_OPS_CPU_GEMM_LIVE_STEPS_INL_H_
#endif

#include <algorithm>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/gemm/microkernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

class LiveSteps {
 public:
  // For a tile of one slab. Returns whether the list is worth following.
  HWY_NOINLINE bool Find(int64_t rows, const microkernel::Tile& tile) {
    if (tile.run_length < kProbe || !ProbesFindZeros(rows, tile)) return false;
    const hn::RebindToSigned<FloatTag> d;
    int32_t* next = list;
    for (int64_t run = 0; run < tile.runs; ++run) {
      const Strip strip(rows, tile, run);
      int32_t* const head = next++;
      ForEachVector(
          tile.run_length,
          [&](auto at) HWY_ATTR __attribute__((always_inline)) {
            const auto live = hn::RebindMask(d, hn::Not(strip.Zeros(at)));
            // A compressing store is slow on Zen 4.
            hn::StoreU(hn::Compress(hn::Iota(d, at.index), live), d, next);
            next += hn::CountTrue(d, live);
          });
      *head = next - head - 1;
    }
    std::fill_n(next, microkernel::kLiveLookahead, 0);
    count = next - list - tile.runs;
    return count < tile.runs * tile.run_length * 7 / 8;
  }

  // So many steps of each run show whether to look at the others.
  static constexpr int64_t kProbe = 16;

  // As Tile::live_steps, with room for a vector after it.
  int32_t list[kSlabDepth + kSlabDepth / kProbe + microkernel::kLanes];
  int count;

 private:
  // One run of each row. The last stands in for any that are missing.
  struct Strip {
    HWY_INLINE Strip(int64_t count, const microkernel::Tile& tile,
                     int64_t run) {
#pragma unroll
      for (int64_t i = 0; i < kTileRows; ++i)
        rows[i] = tile.a[std::min(i, count - 1) * tile.a_stride + run] +
                  tile.a_offset;
    }

    // A NaN is not among them.
    HWY_INLINE auto Zeros(auto at) const {
      FloatVector any = at.Load(rows[0]);
#pragma unroll
      for (int i = 1; i < kTileRows; ++i) any = hn::Or(any, at.Load(rows[i]));
      return hn::Eq(any, Splat(0));
    }

    const float* rows[kTileRows];
  };

  static HWY_INLINE bool ProbesFindZeros(int64_t rows,
                                         const microkernel::Tile& tile) {
    for (int64_t run = 0; run < tile.runs; ++run) {
      const Strip strip(rows, tile, run);
      for (WholeVector at = {0}; at.index < kProbe;
           at.index += microkernel::kLanes) {
        if (!hn::AllFalse(FloatTag(), strip.Zeros(at))) return true;
      }
    }
    return false;
  }
};

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_GEMM_LIVE_STEPS_INL_H_
