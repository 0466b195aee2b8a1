#include "ops/cpu/copy/join_rows.h"

#include <algorithm>
#include <cstring>

#include "ops/cpu/copy/dense_copy.h"
#include "ops/cpu/wide_loop.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

// Rows have at least `kMove` bytes, and the last move overlaps the one before.
template <int64_t kMove>
[[gnu::always_inline]] inline void MoveRows(DenseRows source, int64_t rows,
                                            std::byte* target, int64_t stride) {
  const int64_t last = source.row_bytes - kMove;
  for (int64_t row = 0; row < rows; ++row) {
    const std::byte* const from = source.data + row * source.row_bytes;
    std::byte* const to = target + row * stride;
#pragma nounroll
    for (int64_t i = 0; i < last; i += kMove)
      std::memcpy(to + i, from + i, kMove);
    std::memcpy(to + last, from + last, kMove);
  }
}

void CopyRows(DenseRows source, int64_t rows, std::byte* target,
              int64_t stride) {
  constexpr int64_t kLongRow = 512;
  const int64_t bytes = source.row_bytes;
  if (bytes >= kLongRow) {
    for (int64_t row = 0; row < rows; ++row)
      CopyBytes(target + row * stride, source.data + row * bytes, bytes);
  } else if (bytes >= 32) {
    RunWide([=] { MoveRows<32>(source, rows, target, stride); });
  } else if (bytes >= 16) {
    MoveRows<16>(source, rows, target, stride);
  } else if (bytes >= 4) {
    MoveRows<4>(source, rows, target, stride);
  } else if (bytes > 0) {
    MoveRows<1>(source, rows, target, stride);
  }
}

}  // namespace

void JoinRows(size_t parts, FunctionRef<DenseRows(size_t)> part, int64_t rows,
              int64_t row_bytes, std::byte* target, ThreadPool& pool) {
  // A band of the target stays in the first-level cache until all have written.
  constexpr int64_t kBandBytes = 16384;
  const int64_t band = CeilDiv(kBandBytes, row_bytes);
  pool.ForEachRange(rows, 4 * band, [&](int64_t begin, int64_t end) {
    for (int64_t first = begin; first < end; first += band) {
      std::byte* to = target + first * row_bytes;
      for (size_t i = 0; i < parts; ++i) {
        const auto [data, bytes] = part(i);
        CopyRows({data + first * bytes, bytes}, std::min(band, end - first), to,
                 row_bytes);
        to += bytes;
      }
    }
  });
}

}  // namespace tenon::cpu
