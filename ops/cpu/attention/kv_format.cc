// A decoder's caches together are larger than the CPU's, so these kernels are
// bound by memory. They read one stream, and prefetch it at an even pace.

#include "ops/cpu/attention/kv_format.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ops/cpu/dispatch.h"
#include "runtime/base/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/attention/kv_format.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/convert/half-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A tile has four sums for each of three vectors, which fills AVX2's registers.
// SSE2 is too rare to be worth the code for more than one.
constexpr int kTileVectors = HWY_TARGET == HWY_SSE2 ? 1 : 3;
constexpr int kTileWidth = 4;

// So many rows stay in the L1 cache while every tile passes over them.
constexpr int64_t kBandRows = 16;

// In bytes. The first covers the latency of memory, and the second that of a
// page walk, which one prefetch in each band starts.
constexpr int64_t kPrefetchDistance = 6144;
constexpr int64_t kPageWalkDistance = 24576;

// Addresses are integers because they may lie outside any array.
HWY_INLINE void Prefetch(uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address));
}

// A KV cache often lies in small pages, whose table entries the weights have
// evicted. Walks that start together overlap.
void StartPageWalks(const std::byte* memory, int64_t bytes) {
  constexpr int64_t kPageBytes = 4096;
  const auto start = reinterpret_cast<uintptr_t>(memory);
#pragma nounroll
  for (int64_t i = 0; i < bytes; i += kPageBytes)
    __builtin_prefetch(reinterpret_cast<const void*>(start + i), 0, 2);
}

struct Prefetcher {
  // For a pass that has just read kBytes.
  template <int64_t kBytes>
  HWY_INLINE void Advance() {
    if (address == 0) return;
#pragma unroll
    for (int64_t i = 0; i < kBytes; i += 64) Prefetch(address + i);
    address += kBytes;
  }

  uintptr_t address;  // Zero prefetches nothing.
};

// S is the type that is stored.
template <typename T, typename S>
struct Kernels {
  using Tag = hn::ScalableTag<T>;
  using Vector = hn::Vec<Tag>;
  static constexpr int64_t kLanes = hn::MaxLanes(Tag());
  static constexpr int64_t kVectorBytes = kLanes * sizeof(S);

  // Some rows of a product's matrix with some of its vectors.
  struct Pass {
    KvRows band;
    int64_t first_row;
    const T* const* vectors;
    T* results;
    int64_t result_stride;
    Prefetcher prefetcher;
  };

  static HWY_INLINE Vector Promote(hn::Vec<HalfBitsTag> bits) {
    return std::is_same_v<S, hwy::float16_t> ? FromFloat16(bits)
                                             : FromBFloat16(bits);
  }

  static HWY_INLINE Vector Load(const std::byte* row, int64_t column) {
    if constexpr (std::is_same_v<S, T>) {
      return hn::LoadU(Tag(), reinterpret_cast<const T*>(row) + column);
    } else {
      return Promote(hn::LoadU(
          HalfBitsTag(), reinterpret_cast<const uint16_t*>(row) + column));
    }
  }

  // The elements after the row's last whole vector, and then zeros.
  static HWY_INLINE Vector LoadTail(const std::byte* row, int64_t size) {
    const int64_t count = size % kLanes;
    if constexpr (std::is_same_v<S, T>) {
      return hn::LoadN(Tag(), reinterpret_cast<const T*>(row) + size - count,
                       count);
    } else {
      return Promote(hn::LoadN(
          HalfBitsTag(), reinterpret_cast<const uint16_t*>(row) + size - count,
          count));
    }
  }

  template <class D>
  static HWY_INLINE auto SumOfBlocks(D d, hn::Vec<D> x) {
    if constexpr (hn::MaxLanes(D()) == 4) {
      return x;
    } else {
      const hn::Half<D> half;
      return SumOfBlocks(
          half, hn::Add(hn::LowerHalf(half, x), hn::UpperHalf(half, x)));
    }
  }

  // Stores the sum of the lanes of each of four vectors.
  static HWY_INLINE void StoreSums(const Vector* x, T scale, T* sums) {
    const Tag d;
    if constexpr (std::is_same_v<T, float>) {
      const auto fold = [d](Vector a, Vector b) HWY_ATTR {
        return hn::Add(hn::InterleaveLower(d, a, b),
                       hn::InterleaveUpper(d, a, b));
      };
      const hn::FixedTag<T, 4> four;
      const auto totals =
          SumOfBlocks(d, fold(fold(x[0], x[2]), fold(x[1], x[3])));
      hn::StoreU(hn::Mul(totals, hn::Set(four, scale)), four, sums);
    } else {
#pragma unroll
      for (int i = 0; i < kTileWidth; ++i)
        sums[i] = scale * hn::ReduceSum(d, x[i]);
    }
  }

  template <int kCount>
  static HWY_NOINLINE void ScoreBand(const Pass& pass, T scale) {
    const Tag d;
    const KvRows band = pass.band;
    const int64_t whole = band.size / kLanes * kLanes;
    const int64_t result_stride = pass.result_stride;
    const std::byte* const last = band.row(band.rows - 1);
    const T* vectors[kCount];
    std::copy_n(pass.vectors, kCount, vectors);
    Prefetcher prefetcher = pass.prefetcher;
    const std::byte* next = band.data;
    T* scores = pass.results + pass.first_row;
    for (const T* end = scores + band.rows; scores < end;
         scores += kTileWidth) {
      // The last row is repeated to fill a tile.
      const std::byte* rows[kTileWidth];
      Vector sums[kCount * kTileWidth];
#pragma unroll
      for (const std::byte*& row : rows) {
        row = next;
        next = next == last ? last : next + band.stride;
      }
#pragma unroll
      for (Vector& sum : sums) sum = hn::Zero(d);
#pragma nounroll
      for (int64_t j = 0; j < whole; j += kLanes) {
        prefetcher.Advance<kTileWidth * kVectorBytes>();
#pragma unroll
        for (int i = 0; i < kCount * kTileWidth; ++i) {
          Vector& sum = sums[i % kCount * kTileWidth + i / kCount];
          sum = hn::MulAdd(hn::LoadU(d, vectors[i % kCount] + j),
                           Load(rows[i / kCount], j), sum);
        }
      }
      if (whole < band.size) {
        Vector tails[kTileWidth];
#pragma unroll
        for (int i = 0; i < kTileWidth; ++i)
          tails[i] = LoadTail(rows[i], band.size);
#pragma unroll
        for (int i = 0; i < kCount * kTileWidth; ++i) {
          sums[i] = hn::MulAdd(
              hn::LoadN(d, vectors[i / kTileWidth] + whole, band.size - whole),
              tails[i % kTileWidth], sums[i]);
        }
      }
#pragma unroll
      for (int i = 0; i < kCount; ++i)
        StoreSums(sums + i * kTileWidth, scale, scores + i * result_stride);
    }
  }

  // Adds kWidth vectors of each row, from `column` on, to the results.
  template <int kCount, int kWidth, bool kIsTail = false>
  static HWY_INLINE void CombineColumns(const Pass& pass, int64_t column,
                                        Prefetcher& prefetcher) {
    const Tag d;
    T* const results = pass.results + column;
    const int64_t stride = pass.result_stride;
    const auto result = [=](int i) {
      return results + i % kCount * stride + i / kCount * kLanes;
    };
    Vector sums[kCount * kWidth];
#pragma unroll
    for (int i = 0; i < kCount * kWidth; ++i) sums[i] = hn::LoadU(d, result(i));
#pragma nounroll
    for (int64_t row = 0; row < pass.band.rows; ++row) {
      prefetcher.Advance<kWidth * kVectorBytes>();
#pragma unroll
      for (int i = 0; i < kCount * kWidth; ++i) {
        sums[i] = hn::MulAdd(
            hn::Set(d, pass.vectors[i % kCount][pass.first_row + row]),
            kIsTail ? LoadTail(pass.band.row(row), pass.band.size)
                    : Load(pass.band.row(row), column + i / kCount * kLanes),
            sums[i]);
      }
    }
#pragma unroll
    for (int i = 0; i < kCount * kWidth; ++i) hn::StoreU(sums[i], d, result(i));
  }

  template <int kCount>
  static HWY_NOINLINE void CombineBand(const Pass& pass, T /*scale*/) {
    constexpr int64_t kTileColumns = kTileWidth * kLanes;
    Prefetcher prefetcher = pass.prefetcher;
    int64_t column = 0;
    for (; column + kTileColumns <= pass.band.size; column += kTileColumns)
      CombineColumns<kCount, kTileWidth>(pass, column, prefetcher);
    for (; column + kLanes <= pass.band.size; column += kLanes)
      CombineColumns<kCount, 1>(pass, column, prefetcher);
    if (column < pass.band.size)
      CombineColumns<kCount, 1, /*kIsTail=*/true>(pass, column, prefetcher);
  }

  // `kernels` has an entry for each count of vectors that a tile can have.
  using BandKernel = void (*)(const Pass&, T);
  static HWY_NOINLINE void RunBands(const KvProduct<T>& product, T scale,
                                    const BandKernel* kernels) {
    const KvRows& matrix = product.matrix;
    const int64_t bytes = matrix.rows * matrix.stride;
    // Rows with gaps between them are left to the hardware's prefetcher.
    const bool is_dense = matrix.stride == matrix.size * int64_t{sizeof(S)};
    if (is_dense && product.upcoming != nullptr)
      StartPageWalks(product.upcoming, bytes);
    for (int64_t row = 0; row < matrix.rows; row += kBandRows) {
      const auto ahead = [&](int64_t distance) -> uintptr_t {
        const int64_t at = row * matrix.stride + distance;
        if (at < bytes) return reinterpret_cast<uintptr_t>(matrix.data) + at;
        const auto upcoming = reinterpret_cast<uintptr_t>(product.upcoming);
        return upcoming == 0 ? 0 : upcoming + at - bytes;
      };
      if (const uintptr_t far = ahead(kPageWalkDistance); is_dense && far != 0)
        Prefetch(far);
      Pass pass = {
          .band = matrix.Slice({row, std::min(row + kBandRows, matrix.rows)}),
          .first_row = row,
          .result_stride = product.result_stride,
          .prefetcher = {is_dense ? ahead(kPrefetchDistance) : 0}};
      for (int64_t first = 0; first < product.count;) {
        // Two and two are faster than three and one.
        const int64_t left = product.count - first;
        const int64_t count =
            std::min<int64_t>(left == 4 ? 2 : left, kTileVectors);
        pass.vectors = product.vectors + first;
        pass.results = product.results + first * product.result_stride;
        kernels[count - 1](pass, scale);
        pass.prefetcher = {};
        first += count;
      }
    }
  }

  static void Score(const KvProduct<T>& product, T scale) {
    static constexpr BandKernel kKernels[] = {
        ScoreBand<1>, ScoreBand<std::min(2, kTileVectors)>,
        ScoreBand<kTileVectors>};
    RunBands(product, scale, kKernels);
  }

  static void Combine(const KvProduct<T>& product) {
    static constexpr BandKernel kKernels[] = {
        CombineBand<1>, CombineBand<std::min(2, kTileVectors)>,
        CombineBand<kTileVectors>};
    RunBands(product, 1, kKernels);
  }

  static void Widen(const KvRows& rows, T* target) {
    for (int64_t i = 0; i < rows.rows; ++i, target += rows.size) {
      int64_t j = 0;
      for (; j + kLanes <= rows.size; j += kLanes)
        hn::StoreU(Load(rows.row(i), j), Tag(), target + j);
      if (j == rows.size) continue;
      hn::StoreN(LoadTail(rows.row(i), rows.size), Tag(), target + j,
                 rows.size - j);
    }
  }
};

template <typename T, typename S>
constexpr KvFormat<T> kFormat = {
    sizeof(S), Kernels<T, S>::Score, Kernels<T, S>::Combine,
    std::is_same_v<T, S> ? nullptr : Kernels<T, S>::Widen};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

template <typename T>
const KvFormat<T>& PlainKvFormat() {
  return *TENON_DISPATCH(kFormat<T, T>);
}

const KvFormat<float>& Float16KvFormat() {
  return *TENON_DISPATCH(kFormat<float, hwy::float16_t>);
}

const KvFormat<float>& BFloat16KvFormat() {
  return *TENON_DISPATCH(kFormat<float, hwy::bfloat16_t>);
}

template const KvFormat<float>& PlainKvFormat();
template const KvFormat<double>& PlainKvFormat();

}  // namespace tenon::cpu
#endif  // HWY_ONCE
