#include "ops/cpu/gemm/narrow_product.h"

#include <algorithm>
#include <cstdint>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/gemm/block_product.h"
#include "runtime/base/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/gemm/narrow_product.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/convert/half-inl.h"
#include "ops/cpu/gemm/microkernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using microkernel::kLanes;
using microkernel::kPanelVectors;
using microkernel::kPanelWidth;
using microkernel::kStepsPerPrefetch;

constexpr int64_t kLookahead = 4096;  // In bytes.

// kNarrowColumns columns of B, over a part of the depth.
struct Slab {
  int64_t column;
  int64_t begin;
  int64_t end;
};

// A tile of more than kPanelVectors vectors spans two panels. If it `kKeeps`
// the widened panel, that goes to `kept`.
template <typename T, int kRows, int kVectors, bool kKeeps>
HWY_INLINE void SumTile(const float* a, const T* panel, int64_t depth,
                        const Slab& slab, float* kept, float* results) {
  constexpr int64_t kStepBytes = kVectors * kLanes * sizeof(T);
  const int64_t panel_stride = depth * kPanelWidth, end = slab.end;
  // One cursor runs ahead of both panels. It is an integer, since it may leave
  // the array.
  uintptr_t upcoming =
      reinterpret_cast<uintptr_t>(panel) + kLookahead +
      slab.begin * kStepBytes +
      (kVectors / kPanelVectors - 1) * panel_stride * sizeof(T);
  // Every loop over these must be unrolled, or they would live in memory.
  FloatVector sums[kRows * kVectors], weights[kVectors];
#pragma unroll
  for (FloatVector& sum : sums) sum = Splat(0);
#pragma nounroll
  for (int64_t k = slab.begin; k < end; ++k, upcoming += kStepBytes) {
    for (int64_t line = 0; line < kStepBytes; line += 64)
      __builtin_prefetch(reinterpret_cast<const void*>(upcoming + line));
#pragma unroll
    for (int v = 0; v < kVectors; ++v) {
      weights[v] = LoadWidened(panel + v / kPanelVectors * panel_stride +
                               k * kPanelWidth + v % kPanelVectors * kLanes);
      if constexpr (kKeeps) {
        hn::Store(weights[v], FloatTag(), kept);
        kept += kLanes;
      }
    }
#pragma unroll
    for (int i = 0; i < kRows * kVectors; ++i) {
      sums[i] = hn::MulAdd(Splat(a[i / kVectors * depth + k]),
                           weights[i % kVectors], sums[i]);
    }
  }
#pragma unroll
  for (int i = 0; i < kRows * kVectors; ++i)
    hn::Store(sums[i], FloatTag(), results + i * kLanes);
}

// Adds a tile's sums to C, in the order of the float32 microkernel.
template <typename T>
HWY_NOINLINE void FinishTile(const NarrowProduct<T>& product, const Slab& slab,
                             int64_t rows, int64_t column, int64_t columns,
                             const float* sums) {
  const Activation& activation = product.epilogue.activation;
  const bool is_first = slab.begin == 0, is_last = slab.end == product.depth;
  for (int64_t i = 0; i < rows; ++i, sums += columns) {
    float* const c = product.c + i * product.c_stride + column;
    const Epilogue<float> epilogue = product.epilogue.From(i, column);
    const float* const addend = is_first ? epilogue.bias : c;
#pragma nounroll
    for (WholeVector at = {0}; at.index < columns; at.index += kLanes) {
      FloatVector x = hn::Add(at.Load(sums),
                              addend != nullptr ? at.Load(addend) : Splat(0));
      if (is_first && epilogue.residual != nullptr)
        x = hn::Add(x, at.Load(epilogue.residual));
      if (is_last && activation.kind == Activation::Kind::kClamp)
        x = ClampKeepingNan(x, Splat(activation.min), Splat(activation.max));
      at.Store(x, c);
    }
  }
}

template <typename T, int kRows, bool kKeeps = false>
void MultiplyFirstStrip(const NarrowProduct<T>& product, const Slab& slab) {
  // One or two rows need four sums to keep up with memory.
  constexpr int kVectors = kRows <= 2 ? 4 : kPanelVectors;
  constexpr int64_t kColumns = kVectors * kLanes;
  for (int64_t j = 0; j < kNarrowColumns; j += kColumns) {
    HWY_ALIGN float sums[kRows * kColumns];
    SumTile<T, kRows, kVectors, kKeeps>(
        product.a, product.b + (slab.column + j) * product.depth, product.depth,
        slab, product.scratch + j * (slab.end - slab.begin), sums);
    FinishTile(product, slab, kRows, slab.column + j, kColumns, sums);
  }
}

// These read what the first strip has widened, and meanwhile prefetch the next
// slab.
template <typename T>
void MultiplyOtherStrips(const NarrowProduct<T>& product, const Slab& slab) {
  const int64_t depth = product.depth, length = slab.end - slab.begin;
  const int64_t others = product.rows - kTileRows,
                strips = CeilDiv(others, kTileRows);
  const bool is_first = slab.begin == 0, is_last = slab.end == depth;
  const float* starts[kTileRows];
  microkernel::Tile tile = {
      .a = starts,
      .a_stride = 1,
      .a_offset = slab.begin,
      .runs = 1,
      .run_length = length,
      .c_stride = product.c_stride,
      .columns = kPanelWidth,
      .alpha = 1,
      .addend_stride = is_first ? 0 : product.c_stride,
      .residual_stride = product.epilogue.residual_stride};
  if (is_last) tile.activation = product.epilogue.activation;
  const int64_t step_bytes =
      CeilDiv(kStepsPerPrefetch * kPanelWidth * sizeof(T), strips);
  const int64_t next =
      is_last ? kNarrowColumns * depth : slab.end * kPanelWidth;
  for (int64_t strip = 0, row = kTileRows; strip < strips; ++strip) {
    const int64_t rows = others / strips + (strip < others % strips ? 1 : 0);
    for (int64_t i = 0; i < rows; ++i)
      starts[i] = product.a + (row + i) * depth;
    for (int64_t j = 0; j < kNarrowColumns; j += kPanelWidth) {
      const int64_t column = slab.column + j;
      const Epilogue<float> epilogue = product.epilogue.From(row, column);
      tile.b = product.scratch + j * length;
      const uintptr_t upcoming =
          reinterpret_cast<uintptr_t>(product.b) +
          (column * depth + next) * sizeof(T) +
          length / kStepsPerPrefetch * step_bytes * strip;
      tile.upcoming[0] = {upcoming, step_bytes};
      tile.upcoming[1] = {upcoming, step_bytes};
      tile.upcoming[1].address += step_bytes / 2;
      tile.c = product.c + row * product.c_stride + column;
      tile.addend = is_first ? epilogue.bias : tile.c;
      tile.residual = is_first ? epilogue.residual : nullptr;
      microkernel::MultiplyAnyTile(rows, tile);
    }
    row += rows;
  }
}

template <typename T>
void MultiplyNarrow(const NarrowProduct<T>& product) {
  static constexpr decltype(&MultiplyOtherStrips<T>) kFirstStrips[] = {
      MultiplyFirstStrip<T, 1>,
      MultiplyFirstStrip<T, 2>,
      MultiplyFirstStrip<T, 3>,
      MultiplyFirstStrip<T, 4>,
      MultiplyFirstStrip<T, 5>,
      MultiplyFirstStrip<T, kTileRows>,
      MultiplyFirstStrip<T, kTileRows, /*kKeeps=*/true>};
  const int64_t depth = product.depth, length = SlabLength(depth);
  const Activation& activation = product.epilogue.activation;
  for (int64_t column = 0; column < product.columns; column += kNarrowColumns) {
    for (int64_t begin = 0; begin < depth; begin += length) {
      const Slab slab = {column, begin, std::min(depth, begin + length)};
      kFirstStrips[std::min(product.rows - 1, kTileRows)](product, slab);
      if (product.rows > kTileRows) MultiplyOtherStrips(product, slab);
    }
    if (activation.needs_pass()) {
      activation.RunPass(product.c + column, product.rows, kNarrowColumns,
                         product.c_stride);
    }
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

template <typename T>
void NarrowProduct<T>::Run() const {
  TENON_DISPATCH(MultiplyNarrow<T>)(*this);
}

template struct NarrowProduct<Float16>;
template struct NarrowProduct<BFloat16>;

}  // namespace tenon::cpu
#endif
