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

constexpr int64_t kLookahead = 4096;  // In bytes.

// The sums of one slab. A tile of more than kPanelVectors spans two panels.
template <typename T, int kRows, int kVectors>
HWY_INLINE void SumSlab(const float* a, const T* panel, int64_t depth,
                        int64_t begin, int64_t end,
                        FloatVector (&sums)[kRows * kVectors]) {
  constexpr int64_t kStepBytes = kVectors * kLanes * sizeof(T);
  const int64_t panel_stride = depth * kPanelWidth;
  // One cursor runs ahead of both panels. It is an integer, since it may leave
  // the array.
  uintptr_t upcoming =
      reinterpret_cast<uintptr_t>(panel) + kLookahead + begin * kStepBytes +
      (kVectors / kPanelVectors - 1) * panel_stride * sizeof(T);
#pragma unroll
  for (FloatVector& sum : sums) sum = Splat(0);
#pragma nounroll
  for (int64_t k = begin; k < end; ++k, upcoming += kStepBytes) {
    for (int64_t line = 0; line < kStepBytes; line += 64)
      __builtin_prefetch(reinterpret_cast<const void*>(upcoming + line));
#pragma unroll
    for (int i = 0; i < kRows * kVectors; ++i) {
      const int v = i % kVectors;
      const FloatVector weights =
          LoadWidened(panel + v / kPanelVectors * panel_stride +
                      k * kPanelWidth + v % kPanelVectors * kLanes);
      sums[i] =
          hn::MulAdd(Splat(a[i / kVectors * depth + k]), weights, sums[i]);
    }
  }
}

// Adds a slab's sums to C, in the order of the float32 microkernel.
template <typename T>
HWY_NOINLINE void AddSlab(const NarrowProduct<T>& product, int64_t row,
                          int64_t rows, int64_t column, int64_t columns,
                          const float* sums, bool is_first, bool is_last) {
  const Activation& activation = product.epilogue.activation;
  for (int64_t i = 0; i < rows; ++i, sums += columns) {
    float* const c = product.c + (row + i) * product.c_stride + column;
    const Epilogue<float> epilogue = product.epilogue.From(row + i, column);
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

template <typename T, int kRows>
void MultiplyStrip(const NarrowProduct<T>& product, int64_t row,
                   int64_t first_column) {
  // One or two rows need four sums to keep up with memory.
  constexpr int kVectors = kRows <= 2 ? 4 : kPanelVectors;
  constexpr int64_t kColumns = kVectors * kLanes;
  const int64_t depth = product.depth, length = SlabLength(depth);
  for (int64_t column = first_column; column < first_column + kNarrowColumns;
       column += kColumns) {
    for (int64_t begin = 0; begin < depth; begin += length) {
      const int64_t end = std::min(depth, begin + length);
      FloatVector sums[kRows * kVectors];
      SumSlab<T, kRows, kVectors>(product.a + row * depth,
                                  product.b + column * depth, depth, begin, end,
                                  sums);
      HWY_ALIGN float stored[kRows * kColumns];
#pragma unroll
      for (int i = 0; i < kRows * kVectors; ++i)
        hn::Store(sums[i], FloatTag(), stored + i * kLanes);
      AddSlab(product, row, kRows, column, kColumns, stored, begin == 0,
              end == depth);
    }
  }
}

template <typename T>
void MultiplyNarrow(const NarrowProduct<T>& product) {
  static constexpr decltype(&MultiplyStrip<T, 1>) kStrips[kTileRows] = {
      MultiplyStrip<T, 1>, MultiplyStrip<T, 2>, MultiplyStrip<T, 3>,
      MultiplyStrip<T, 4>, MultiplyStrip<T, 5>, MultiplyStrip<T, 6>};
  for (int64_t column = 0; column < product.columns; column += kNarrowColumns) {
    for (int64_t row = 0; row < product.rows; row += kTileRows)
      kStrips[std::min(kTileRows, product.rows - row) - 1](product, row,
                                                           column);
  }
  if (product.epilogue.activation.needs_pass()) {
    product.epilogue.activation.RunPass(product.c, product.rows,
                                        product.columns, product.c_stride);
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
