// The float32 block product for a C of few columns, such as an image's three.
// The microkernel would leave most lanes idle, so here they run along the
// depth.

#if defined(TENON_OPS_CPU_GEMM_FEW_COLUMNS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_GEMM_FEW_COLUMNS_INL_H_
#undef TENON_OPS_CPU_GEMM_FEW_COLUMNS_INL_H_
#else
#define TENON_OPS_CPU_GEMM_FEW_COLUMNS_INL_H_
#endif

#include <algorithm>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/gemm/microkernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace few_columns {

using microkernel::kLanes;

// Twelve sums, three vectors of B and one of A fill sixteen registers.
inline constexpr int kRows = 4;
inline constexpr int kMostColumns = 3;
inline constexpr int64_t kDeepest = 2048;

// Some columns of B over some whole runs or a part of one, transposed.
struct Slab {
  int64_t column;
  int64_t run;
  int64_t runs;
  int64_t offset;
  int64_t length;
  // An odd number of cache lines apart.
  HWY_ALIGN float weights[kMostColumns][kDeepest + 16];
};

// Adds the slab's terms to C.
template <int kColumns>
HWY_NOINLINE void AddSlab(const BlockProduct<float>& product,
                          const Slab& slab) {
  for (int64_t row = 0; row < product.rows; row += kRows) {
    const int64_t rows = std::min<int64_t>(kRows, product.rows - row);
    FloatVector sums[kRows * kColumns];
#pragma unroll
    for (FloatVector& sum : sums) sum = Splat(0);
    for (int64_t run = 0; run < slab.runs; ++run) {
      const float* a[kRows];
#pragma unroll
      for (int64_t i = 0; i < kRows; ++i) {
        a[i] = product.a[(row + std::min(i, rows - 1)) * product.runs +
                         slab.run + run] +
               product.a_offset + slab.offset;
      }
      ForEachVector(slab.length,
                    [&](auto at) HWY_ATTR __attribute__((always_inline)) {
#pragma unroll
                      for (int i = 0; i < kRows * kColumns; ++i) {
                        const float* const weights =
                            slab.weights[i % kColumns] + run * slab.length;
                        sums[i] = hn::MulAdd(at.Load(a[i / kColumns]),
                                             at.Load(weights), sums[i]);
                      }
                    });
    }
    float totals[kColumns][kRows];
    const hn::Full128<float> quarter;
#pragma unroll
    for (int j = 0; j < kColumns; ++j) {
      const auto add_pairs = [](FloatVector low, FloatVector high) HWY_ATTR {
        return hn::Add(hn::ConcatEven(FloatTag(), high, low),
                       hn::ConcatOdd(FloatTag(), high, low));
      };
      FloatVector all =
          add_pairs(add_pairs(sums[j], sums[kColumns + j]),
                    add_pairs(sums[2 * kColumns + j], sums[3 * kColumns + j]));
#pragma unroll
      for (int64_t each = kLanes / kRows; each > 1; each /= 2)
        all = add_pairs(all, all);
      hn::StoreU(hn::ResizeBitCast(quarter, all), quarter, totals[j]);
    }
#pragma nounroll
    for (int64_t i = 0; i < rows; ++i) {
      float* const c = product.c + (row + i) * product.c_stride + slab.column;
#pragma unroll
      for (int j = 0; j < kColumns; ++j) c[j] += product.alpha * totals[j][i];
    }
  }
}

inline void TransposeAndAdd(const BlockProduct<float>& product, int64_t columns,
                            Slab& slab) {
  const float* b = product.b +
                   (slab.run * product.run_length + slab.offset) * kLanes +
                   slab.column;
#pragma nounroll
  for (int64_t k = 0; k < slab.runs * slab.length; ++k, b += kLanes) {
    // The panel is padded, and so has all of these.
    for (int j = 0; j < kMostColumns; ++j) slab.weights[j][k] = b[j];
  }
  (columns == 1   ? AddSlab<1>
   : columns == 2 ? AddSlab<2>
                  : AddSlab<3>)(product, slab);
}

inline void StartWithAddends(const BlockProduct<float>& product) {
  const Epilogue<float>& epilogue = product.epilogue;
  const PartialVector at = {0, static_cast<size_t>(product.columns)};
  const FloatVector bias =
      epilogue.bias != nullptr ? at.Load(epilogue.bias) : Splat(0);
#pragma nounroll
  for (int64_t row = 0; row < product.rows; ++row) {
    at.Store(epilogue.residual == nullptr
                 ? bias
                 : hn::Add(bias, at.Load(epilogue.From(row, 0).residual)),
             product.c + row * product.c_stride);
  }
}

}  // namespace few_columns

// It asks about all of C, not a thread's part, since the answer sets the order
// of the sums. Adding up a sum's lanes takes as long as eight steps.
HWY_INLINE bool HasFewColumns(const BlockProduct<float>& product,
                              int64_t lanes) {
  return (product.columns == product.c_stride || product.has_all_columns) &&
         product.columns <= lanes / 2 &&
         product.run_length >= 2 * product.columns + 4 &&
         product.runs * product.run_length >= 8 * product.columns;
}

inline void MultiplyFewColumns(const BlockProduct<float>& product) {
  using few_columns::kDeepest;
  few_columns::StartWithAddends(product);
  const int64_t columns = EvenPart(product.columns, few_columns::kMostColumns);
  const int64_t length = EvenPart(product.run_length, kDeepest);
  const int64_t runs = EvenPart(
      product.runs, std::max<int64_t>(kDeepest / product.run_length, 1));
  few_columns::Slab slab;
  for (slab.run = 0; slab.run < product.runs; slab.run += runs) {
    slab.runs = std::min(runs, product.runs - slab.run);
    for (slab.offset = 0; slab.offset < product.run_length;
         slab.offset += length) {
      slab.length = std::min(length, product.run_length - slab.offset);
      for (slab.column = 0; slab.column < product.columns;
           slab.column += columns)
        few_columns::TransposeAndAdd(
            product, std::min(columns, product.columns - slab.column), slab);
    }
  }

  const Activation& activation = product.epilogue.activation;
  if (activation.kind == Activation::Kind::kClamp) {
    const PartialVector at = {0, static_cast<size_t>(product.columns)};
#pragma nounroll
    for (int64_t row = 0; row < product.rows; ++row) {
      float* const c = product.c + row * product.c_stride;
      at.Store(ClampKeepingNan(at.Load(c), Splat(activation.min),
                               Splat(activation.max)),
               c);
    }
  } else if (activation.needs_pass()) {
    activation.RunPass(product.c, product.rows, product.columns,
                       product.c_stride);
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_GEMM_FEW_COLUMNS_INL_H_
