// The float32 microkernel: one tile of C, summed in registers.

#if defined(TENON_OPS_CPU_GEMM_MICROKERNEL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_GEMM_MICROKERNEL_INL_H_
#undef TENON_OPS_CPU_GEMM_MICROKERNEL_INL_H_
#else
#define TENON_OPS_CPU_GEMM_MICROKERNEL_INL_H_
#endif

#include <algorithm>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/dispatch.h"
#include "ops/cpu/elementwise/vector_math-inl.h"
#include "ops/shared/epilogue.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE::microkernel {

using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;
inline constexpr int64_t kLanes = hn::MaxLanes(Tag());

// Six rows of sums, a row of B and one element of A fill the register file:
// 6x16 on AVX2 and NEON, and 6x64 on AVX-512. Twelve rows would need more
// pointers than x86 has registers, and more ways than the cache has if A's
// stride is 4 KiB.
inline constexpr int kPanelVectors = TENON_HAS_32_REGISTERS ? 4 : 2;
inline constexpr int64_t kPanelWidth = kPanelVectors * kLanes;

// Steps along the depth between two prefetches. With four tiles of rows, two
// such streams reach every cache line of a panel.
inline constexpr int kStepsPerPrefetch = kLanes == 16 ? 2 : 4;

// So many entries beyond a list of live steps are read, to prefetch by them.
inline constexpr int kLiveLookahead = 3;

// Each of a tile's live steps, or else each kStepsPerPrefetch steps, makes one
// prefetch. Addresses are integers because they may lie outside any array,
// which a prefetch allows and a pointer does not.
struct Upcoming {
  uintptr_t address;
  int64_t step_bytes;
};

// c = clamp(alpha * a * b + addend + residual)
struct Tile {
  // Run `r` of row `i` starts at a[i * a_stride + r] + a_offset.
  const float* const* a;
  int64_t a_stride;
  int64_t a_offset;
  int64_t runs;
  int64_t run_length;
  // Null, or the only steps to take: for each run their count, and then their
  // places in it. See live_steps-inl.h.
  const int32_t* live_steps;

  const float* b;
  int64_t panel_stride;

  // Two streams of memory that later tiles will read.
  Upcoming upcoming[2];

  float* c;
  int64_t c_stride;
  int64_t columns;
  float alpha;
  // The bias, with a stride of zero, or the sums so far. May be null.
  const float* addend;
  int64_t addend_stride;
  const float* residual;
  int64_t residual_stride;
  Activation activation;
};

// Into the second-level cache.
HWY_INLINE void Prefetch(uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

// Has `sum` computed before anything more is loaded. Clang may otherwise load
// an element of every row first, and then spill sums for want of registers.
HWY_INLINE void KeepInOrder(Vector& sum) {
#if HWY_ARCH_X86
  asm volatile("" : "+v"(sum.raw) : : "memory");
#elif HWY_ARCH_ARM_A64
  asm volatile("" : "+w"(sum.raw) : : "memory");
#endif
}

inline constexpr int64_t kLineElements = 16;

// Into the first-level cache. The hardware does not follow a list of steps.
template <int64_t kWidth>
HWY_INLINE void PrefetchRow(const float* panel, int64_t row) {
#pragma unroll
  for (int64_t j = 0; j < kWidth; j += kLineElements) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(panel) +
                                      (row * kWidth + j) * sizeof(float)));
  }
}

template <int kRows, int kVectors>
HWY_INLINE void PrefetchTileBelow(const float* tile, int64_t stride) {
#pragma unroll
  for (int row = kRows; row < 2 * kRows; ++row) {
#pragma unroll
    for (int64_t j = 0; j < kVectors * kLanes; j += kLineElements) {
      Prefetch(reinterpret_cast<uintptr_t>(tile) +
               (row * stride + j) * sizeof(float));
    }
  }
}

// Finishes a tile whose last vector is partial, from sums in memory.
HWY_NOINLINE inline void FinishRaggedTile(const Tile& tile, int rows,
                                          const float* sums) {
  const Tag d;
  for (int row = 0; row < rows; ++row) {
    for (int64_t j = 0; j < tile.columns; j += kLanes, sums += kLanes) {
      const size_t count = std::min(kLanes, tile.columns - j);
      const Vector addend =
          tile.addend == nullptr
              ? hn::Zero(d)
              : hn::LoadN(d, tile.addend + row * tile.addend_stride + j, count);
      Vector x = hn::MulAdd(hn::Load(d, sums), hn::Set(d, tile.alpha), addend);
      if (tile.residual != nullptr) {
        const float* residual = tile.residual + row * tile.residual_stride;
        x = hn::Add(x, hn::LoadN(d, residual + j, count));
      }
      if (tile.activation.kind == Activation::Kind::kClamp) {
        x = ClampKeepingNan(x, hn::Set(d, tile.activation.min),
                            hn::Set(d, tile.activation.max));
      }
      hn::StoreN(x, d, tile.c + row * tile.c_stride + j, count);
    }
  }
}

#if HWY_ARCH_ARM_A64
// Takes the steps from `k` on, one for each lane. NEON multiplies by a lane at
// no cost, so one load serves a row for all of them: 24 sums, six rows and a
// vector of B take 31 registers.
template <int kRows, int kVectors>
HWY_INLINE void StepByLanes(const float* const* a, int64_t k, const float* b,
                            int64_t panel_stride, Vector* sums) {
  static_assert(kStepsPerPrefetch == kLanes);
  const Tag d;
  Vector rows[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) rows[row] = hn::LoadU(d, a[row] + k);
#pragma unroll
  for (int lane = 0; lane < kLanes; ++lane) {
#pragma unroll
    for (int v = 0; v < kVectors; ++v) {
      const Vector weights = hn::Load(
          d, b + v / kPanelVectors * panel_stride + v % kPanelVectors * kLanes);
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        Vector& sum = sums[row * kVectors + v];
        sum = hn::MulAdd(hn::Set(d, rows[row].raw[lane]), weights, sum);
        KeepInOrder(sum);
      }
    }
    b += std::min(kVectors, kPanelVectors) * kLanes;
  }
}
#endif

// A tile of more than kPanelVectors vectors spans several whole panels.
template <int kRows, int kVectors>
void MultiplyTile(const Tile& tile) {
  constexpr int kSums = kRows * kVectors;
  constexpr int64_t kStep = std::min(kVectors, kPanelVectors) * kLanes;
  const Tag d;

  // Sum `i` is in row i / kVectors. Every loop over them must be unrolled, or
  // they would live in memory.
  Vector sums[kSums];
  const auto at = [](auto* matrix, int64_t stride, int i) {
    return matrix + i / kVectors * stride + i % kVectors * kLanes;
  };
#pragma unroll
  for (int i = 0; i < kSums; ++i) sums[i] = hn::Zero(d);

  // A shallow product is bound by its output, which is seldom in the cache.
  PrefetchTileBelow<kRows, kVectors>(tile.c, tile.c_stride);
  if (tile.residual != nullptr) {
    PrefetchTileBelow<kRows, kVectors>(tile.residual, tile.residual_stride);
  }

  const float* a[kRows];
  const auto start_run = [&](int64_t run) HWY_ATTR
      __attribute__((always_inline)) {
#pragma unroll
        for (int row = 0; row < kRows; ++row)
          a[row] = tile.a[row * tile.a_stride + run] + tile.a_offset;
      };
  const int64_t panel_stride = tile.panel_stride;
  const auto step = [&](int64_t k, const float* b) HWY_ATTR
      __attribute__((always_inline)) {
        Vector weights[kVectors];
#pragma unroll
        for (int v = 0; v < kVectors; ++v)
          weights[v] = hn::Load(d, b + v / kPanelVectors * panel_stride +
                                       v % kPanelVectors * kLanes);
#pragma unroll
        for (int row = 0; row < kRows; ++row) {
          const Vector x = hn::Set(d, a[row][k]);
#pragma unroll
          for (int v = 0; v < kVectors; ++v) {
            Vector& sum = sums[row * kVectors + v];
            sum = hn::MulAdd(x, weights[v], sum);
            KeepInOrder(sum);
          }
        }
      };

  const float* b = tile.b;
  uintptr_t upcoming[] = {tile.upcoming[0].address, tile.upcoming[1].address};
  const auto prefetch = [&](int i) {
    Prefetch(upcoming[i]);
    upcoming[i] += tile.upcoming[i].step_bytes;
  };
  if (const int32_t* live = tile.live_steps) {
    for (int64_t run = 0; run < tile.runs;
         ++run, b += tile.run_length * kStep) {
      start_run(run);
      const int32_t* const end = live + 1 + *live;
#pragma nounroll
      for (++live; live != end; ++live) {
        prefetch(0);
        prefetch(1);
        PrefetchRow<kStep>(b, live[kLiveLookahead]);
        step(*live, b + *live * kStep);
      }
    }
  } else {
    for (int64_t run = 0; run < tile.runs; ++run) {
      start_run(run);
      int64_t k = 0;
#pragma nounroll
      for (; k + kStepsPerPrefetch <= tile.run_length; k += kStepsPerPrefetch) {
        prefetch(0);
        prefetch(1);
#if HWY_ARCH_ARM_A64
        StepByLanes<kRows, kVectors>(a, k, b, panel_stride, sums);
        b += kStepsPerPrefetch * kStep;
#else
#pragma unroll
        for (int i = 0; i < kStepsPerPrefetch; ++i, b += kStep) step(k + i, b);
#endif
      }
#pragma nounroll
      for (; k < tile.run_length; ++k, b += kStep) step(k, b);
    }
  }

  if (tile.columns < kVectors * kLanes) {
    HWY_ALIGN float stored[kSums * kLanes];
#pragma unroll
    for (int i = 0; i < kSums; ++i) hn::Store(sums[i], d, stored + i * kLanes);
    return FinishRaggedTile(tile, kRows, stored);
  }

  const Vector alpha = hn::Set(d, tile.alpha);
  if (tile.addend != nullptr) {
#pragma unroll
    for (int i = 0; i < kSums; ++i) {
      const float* addend = at(tile.addend, tile.addend_stride, i);
      sums[i] = hn::MulAdd(sums[i], alpha, hn::LoadU(d, addend));
    }
  } else {
#pragma unroll
    for (int i = 0; i < kSums; ++i) {
      sums[i] = hn::MulAdd(sums[i], alpha, hn::Zero(d));
    }
  }
  if (tile.residual != nullptr) {
#pragma unroll
    for (int i = 0; i < kSums; ++i) {
      const float* residual = at(tile.residual, tile.residual_stride, i);
      sums[i] = hn::Add(sums[i], hn::LoadU(d, residual));
    }
  }
  if (tile.activation.kind == Activation::Kind::kClamp) {
    const Vector min = hn::Set(d, tile.activation.min);
    const Vector max = hn::Set(d, tile.activation.max);
#pragma unroll
    for (int i = 0; i < kSums; ++i) {
      sums[i] = ClampKeepingNan(sums[i], min, max);
    }
  }
  float* const c = tile.c;
  const int64_t c_stride = tile.c_stride;
#pragma unroll
  for (int i = 0; i < kSums; ++i) hn::StoreU(sums[i], d, at(c, c_stride, i));
}

// For a tile of at most kTileRows rows and one panel.
void MultiplyAnyTile(int64_t rows, const Tile& tile);

}  // namespace tenon::cpu::HWY_NAMESPACE::microkernel
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_GEMM_MICROKERNEL_INL_H_
