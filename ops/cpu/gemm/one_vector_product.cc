#include "ops/cpu/gemm/one_vector_product.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/gemm/one_vector_product.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/gemm/microkernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using microkernel::kLanes;

HWY_INLINE FloatVector SplatPair(const float* pair) {
  uint64_t both;
  std::memcpy(&both, pair, sizeof both);
  return hn::BitCast(FloatTag(),
                     hn::Set(hn::Repartition<uint64_t, FloatTag>(), both));
}

// The last row stands in for any that are missing.
HWY_INLINE void SumStrip(const BlockProduct<float>& product, int64_t row,
                         int64_t rows, microkernel::Upcoming& upcoming,
                         float* sums) {
  const FloatTag d;
  // Of the even and of the odd columns, each in two lanes.
  FloatVector even[kTileRows], odd[kTileRows];
#pragma unroll
  for (int i = 0; i < kTileRows; ++i) even[i] = odd[i] = Splat(0);
  const float* const* runs[kTileRows];
#pragma unroll
  for (int64_t i = 0; i < kTileRows; ++i)
    runs[i] = product.a + (row + std::min(i, rows - 1)) * product.runs;
  const int64_t begin = product.a_offset, end = begin + product.run_length;
  const float* b = product.b;
  for (int64_t run = 0; run < product.runs; ++run) {
    const float* a[kTileRows];
#pragma unroll
    for (int i = 0; i < kTileRows; ++i) a[i] = runs[i][run];
#pragma nounroll
    for (int64_t k = begin; k < end; k += 2, b += 2 * kLanes) {
      microkernel::Prefetch(upcoming.address);
      upcoming.address += upcoming.step_bytes;
      const FloatVector first = hn::Load(d, b),
                        second = hn::Load(d, b + kLanes);
      const FloatVector even_weights = hn::InterleaveEven(d, first, second);
      const FloatVector odd_weights = hn::InterleaveOdd(d, first, second);
#pragma unroll
      for (int i = 0; i < kTileRows; ++i) {
        const FloatVector x = SplatPair(a[i] + k);
        even[i] = hn::MulAdd(x, even_weights, even[i]);
        odd[i] = hn::MulAdd(x, odd_weights, odd[i]);
        microkernel::KeepInOrder(odd[i]);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < kTileRows; ++i) {
    hn::Store(hn::Add(hn::InterleaveEven(d, even[i], odd[i]),
                      hn::InterleaveOdd(d, even[i], odd[i])),
              d, sums + i * kLanes);
  }
}

void MultiplyStrips(const BlockProduct<float>& product) {
  microkernel::Tile tile = {.c_stride = product.c_stride,
                            .columns = product.columns,
                            .alpha = 1,
                            .addend = product.epilogue.bias,
                            .residual_stride = product.epilogue.residual_stride,
                            .activation = product.epilogue.activation};
  // The strips share the prefetching of the panel that follows this one.
  microkernel::Upcoming upcoming = {
      reinterpret_cast<uintptr_t>(product.b +
                                  product.runs * product.run_length * kLanes),
      product.b_continues
          ? CeilDiv(2 * sizeof(FloatVector), CeilDiv(product.rows, kTileRows))
          : 0};
  for (int64_t row = 0; row < product.rows; row += kTileRows) {
    const int64_t rows = std::min(kTileRows, product.rows - row);
    HWY_ALIGN float sums[kTileRows * kLanes];
    SumStrip(product, row, rows, upcoming, sums);
    tile.c = product.c + row * product.c_stride;
    tile.residual = product.epilogue.From(row, 0).residual;
    microkernel::FinishRaggedTile(tile, static_cast<int>(rows), sums);
  }
  if (tile.activation.needs_pass())
    tile.activation.RunPass(product.c, product.rows, product.columns,
                            product.c_stride);
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void MultiplyOneVector(const BlockProduct<float>& product) {
  TENON_DISPATCH(MultiplyStrips)(product);
}

}  // namespace tenon::cpu
#endif
