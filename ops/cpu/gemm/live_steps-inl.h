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
  // Whether a run's share of a slab is enough work to pay for the search.
  static bool MayPay(int64_t columns, int64_t run_length) {
    using microkernel::kLanes;
    return run_length >= kProbe && columns > kLanes &&
           columns * run_length >= 64 * kLanes;
  }

  // For the strips of one slab, in turn. Returns whether the list is worth
  // following.
  HWY_NOINLINE bool Find(int64_t rows, const microkernel::Tile& tile) {
    if (--strips_to_pass_ >= 0) return false;
    if (ProbesFindZeros(rows, tile) &&
        List(rows, tile) < tile.runs * tile.run_length * 7 / 8)
      return true;
    // With one run a row, the next strips are likely to be alike. With more,
    // any of them may reach a convolution's padding.
    if (tile.a_stride == 1) strips_to_pass_ = 3;
    return false;
  }

  // As Tile::live_steps.
  const int32_t* list() const { return list_; }
  int count() const { return count_; }

 private:
  // So many steps of each run show whether to look at the others.
  static constexpr int64_t kProbe = 16;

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

  HWY_INLINE int List(int64_t rows, const microkernel::Tile& tile) {
    const hn::RebindToSigned<FloatTag> d;
    int32_t* next = list_;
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
      *head = static_cast<int32_t>(next - head - 1);
    }
    std::fill_n(next, microkernel::kLiveLookahead, 0);
    return count_ = static_cast<int>(next - list_ - tile.runs);
  }

  // With room for a vector after the last entry.
  int32_t list_[kSlabDepth + kSlabDepth / kProbe + microkernel::kLanes];
  int count_ = 0;
  int strips_to_pass_ = 0;
};

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_GEMM_LIVE_STEPS_INL_H_
