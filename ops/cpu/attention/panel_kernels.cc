#include "ops/cpu/attention/panel_kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "ops/cpu/dispatch.h"
#include "runtime/base/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/attention/panel_kernels.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

constexpr FloatTag kFloats;
constexpr int64_t kLanes = hn::MaxLanes(kFloats);

// Four rows of sums, a row of a panel and one factor fit the register file.
constexpr int kPanelVectors = TENON_HAS_32_REGISTERS ? 4 : 3;

// Into the L2 cache.
HWY_NOINLINE void PrefetchUpcoming(const PanelProduct& product, int64_t first,
                                   int64_t count) {
  const int64_t end = std::min(first + count, product.upcoming.rows);
#pragma nounroll
  for (int64_t row = first; row < end; ++row) {
#pragma nounroll
    for (int64_t i = 0; i < product.upcoming_bytes; i += 64)
      __builtin_prefetch(product.upcoming.row(row) + i, 0, 2);
  }
}

// Keeps the compiler from loading the next factor before `sum` is computed.
// With 16 registers, it would have to spill a sum.
HWY_INLINE void KeepInOrder(FloatVector& sum) {
#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3
  asm volatile("" : "+x"(sum.raw) : : "memory");
#endif
}

template <int kVectors>
void MultiplyPanel(const PanelProduct& product) {
  // Eight independent sums hide the latency of each.
  constexpr int kRows = kVectors == 1 ? kMostProductRows : 4;
  constexpr int kSums = kRows * kVectors;
  const int64_t share =
      CeilDiv(product.upcoming.rows, CeilDiv(product.rows, kRows));
  for (int64_t first = 0; first < product.rows; first += kRows) {
    if (share > 0) PrefetchUpcoming(product, first / kRows * share, share);
    const float* a[kRows];
    FloatVector sums[kSums];
#pragma unroll
    for (int i = 0; i < kRows; ++i)
      a[i] = product.a +
             std::min(first + i, product.rows - 1) * product.row_stride;
#pragma unroll
    for (FloatVector& sum : sums) sum = Splat(0);
    const float* b = product.b;
    const int64_t step = product.depth_stride;
#pragma nounroll
    for (int64_t left = product.depth, k = 0; left > 0; --left, k += step) {
      FloatVector row[kVectors];
#pragma unroll
      for (int j = 0; j < kVectors; ++j, b += kLanes)
        row[j] = hn::Load(kFloats, b);
#pragma unroll
      for (int i = 0; i < kSums; ++i) {
        sums[i] =
            hn::MulAdd(Splat(a[i / kVectors][k]), row[i % kVectors], sums[i]);
        if (i % kVectors == kVectors - 1) KeepInOrder(sums[i]);
      }
    }

    float* const c = product.c + first * kVectors * kLanes;
    if (const float* keep = product.keep) {
#pragma unroll
      for (int i = 0; i < kSums; ++i) {
        sums[i] = hn::MulAdd(hn::Load(kFloats, c + i * kLanes),
                             hn::Load(kFloats, keep + i % kVectors * kLanes),
                             sums[i]);
      }
    } else {
#pragma unroll
      for (FloatVector& sum : sums) sum = hn::Mul(sum, Splat(product.alpha));
    }
#pragma unroll
    for (int i = 0; i < kSums; ++i) hn::Store(sums[i], kFloats, c + i * kLanes);
  }
}

void Transpose(const float* const* rows, int64_t columns, float* target,
               int64_t stride) {
  for (int64_t j = 0; j < columns; j += kLanes) {
    const int64_t count = std::min(kLanes, columns - j);
    std::array<FloatVector, kLanes> x, zipped;
#pragma unroll
    for (int i = 0; i < kLanes; ++i)
      x[i] = hn::LoadN(kFloats, rows[i] + j, count);
#pragma unroll
    for (int round = 1; round < kLanes; round *= 2) {
#pragma unroll
      for (int i = 0; i < kLanes / 2; ++i) {
        const FloatVector a = x[i], b = x[i + kLanes / 2];
        zipped[2 * i] = hn::InterleaveWholeLower(kFloats, a, b);
        zipped[2 * i + 1] = hn::InterleaveWholeUpper(kFloats, a, b);
      }
#pragma unroll
      for (int i = 0; i < kLanes; ++i) x[i] = zipped[i];
    }
#pragma unroll
    for (int i = 0; i < kLanes; ++i, target += stride) {
      if (i < count) hn::Store(x[i], kFloats, target);
    }
  }
}

bool IsAllZero(const float* row, int64_t count) {
  auto others = hn::MaskFalse(kFloats);
  ForEachVector(count, [&](auto at) HWY_ATTR {
    others = hn::Or(others, hn::Not(hn::Eq(at.Load(row), Splat(0))));
  });
  return hn::AllFalse(kFloats, others);
}

void Hide(float* scores, int64_t keys, int64_t width, const float* begins,
          const float* ends) {
  for (int64_t i = 0; i < width; i += kLanes) {
    const FloatVector begin = hn::LoadU(kFloats, begins + i);
    const FloatVector end = hn::LoadU(kFloats, ends + i);
    FloatVector key = Splat(0);
#pragma nounroll
    for (int64_t j = 0; j < keys; ++j, key = hn::Add(key, Splat(1))) {
      float* const at = scores + j * width + i;
      const auto is_visible = hn::And(hn::Ge(key, begin), hn::Lt(key, end));
      hn::Store(
          hn::IfThenElse(is_visible, hn::Load(kFloats, at), Splat(-INFINITY)),
          kFloats, at);
    }
  }
}

// The maximum may miss a NaN, which still reaches the sum.
void Weigh(float* panel, int64_t keys, int64_t width,
           const OnlineSoftmax& softmax) {
  for (int64_t i = 0; i < width; i += kLanes) {
    float* const scores = panel + i;
    const FloatVector before = hn::Load(kFloats, softmax.largest + i);
    FloatVector even = before, odd = before;
#pragma nounroll
    for (int64_t j = 0; j < (keys + 1) / 2; ++j) {
      even = hn::Max(even, hn::Load(kFloats, scores + j * width));
      odd = hn::Max(odd, hn::Load(kFloats, scores + (keys - 1 - j) * width));
    }
    const FloatVector largest = hn::Max(even, odd);
    const FloatVector top =
        hn::IfThenZeroElse(hn::Eq(largest, Splat(-INFINITY)), largest);
    FloatVector sum = Splat(0);
#pragma nounroll
    for (int64_t j = 0; j < keys; ++j) {
      const FloatVector weight = ExpOfNonPositive(
          kFloats, hn::Sub(hn::Load(kFloats, scores + j * width), top));
      hn::Store(weight, kFloats, scores + j * width);
      sum = hn::Add(sum, weight);
    }
    const FloatVector keep = ExpOfNonPositive(kFloats, hn::Sub(before, top));
    hn::Store(keep, kFloats, softmax.keep + i);
    hn::Store(largest, kFloats, softmax.largest + i);
    hn::Store(top, kFloats, softmax.tops + i);
    hn::Store(hn::MulAdd(hn::Load(kFloats, softmax.sums + i), keep, sum),
              kFloats, softmax.sums + i);
  }
}

template <int... kIndex>
constexpr PanelKernels MakeKernels(std::integer_sequence<int, kIndex...>) {
  return {kLanes,
          kPanelVectors * kLanes,
          {MultiplyPanel<kIndex + 1>...},
          Transpose,
          Hide,
          Weigh,
          IsAllZero};
}

constexpr PanelKernels kKernels =
    MakeKernels(std::make_integer_sequence<int, kPanelVectors>());

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const PanelKernels& ChoosePanelKernels() { return *TENON_DISPATCH(kKernels); }

}  // namespace tenon::cpu
#endif  // HWY_ONCE
