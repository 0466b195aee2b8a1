// Copies a matrix into the panels that block_product.h describes.

#ifndef TENON_OPS_CPU_GEMM_PACK_H_
#define TENON_OPS_CPU_GEMM_PACK_H_

#include <algorithm>
#include <cstdint>

#include "ops/cpu/copy/transpose_tile.h"
#include "ops/cpu/gemm/block_product.h"
#include "runtime/base/shape.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// A matrix whose rows come in runs, as a convolution's come in taps. Element
// (r * run_length + k, j) is data[r * run_stride + k * row_stride +
// j * column_stride].
template <typename T>
struct PackSource {
  const T* data;
  int64_t columns;
  int64_t runs = 1;
  int64_t run_length;
  int64_t run_stride = 0;
  int64_t row_stride;
  int64_t column_stride;
};

template <typename T>
int64_t PackedElements(int64_t depth, int64_t columns) {
  return depth * RoundUp(columns, PanelFormatOf<T>().lanes);
}

// Copies a matrix with any strides to a row-major one.
template <typename T>
void CopyToRows(const T* source, int64_t row_stride, int64_t column_stride,
                int64_t rows, int64_t columns, T* target,
                int64_t target_stride) {
  if (column_stride == 1) {
    for (int64_t i = 0; i < rows; ++i) {
      std::copy_n(source + i * row_stride, columns, target + i * target_stride);
    }
    return;
  }
  // The lines that one column writes to stay in the cache for the next.
  constexpr int64_t kBandRows = 32;
  for (int64_t begin = 0; begin < rows; begin += kBandRows) {
    const int64_t end = std::min(rows, begin + kBandRows);
    if (sizeof(T) == 4 && row_stride == 1) {
      TransposeWords(
          {.source = reinterpret_cast<const std::byte*>(source + begin),
           .target =
               reinterpret_cast<std::byte*>(target + begin * target_stride),
           .source_stride = column_stride,
           .target_stride = target_stride,
           .rows = columns,
           .columns = end - begin});
      continue;
    }
    for (int64_t j = 0; j < columns; ++j) {
#pragma clang loop vectorize(disable) unroll_count(4)
      for (int64_t i = begin; i < end; ++i) {
        target[i * target_stride + j] =
            source[i * row_stride + j * column_stride];
      }
    }
  }
}

// Packs the columns in [begin, end), which start on a panel. `packed` starts on
// a whole vector and has room for PackedElements.
template <typename T>
void PackPanels(const PackSource<T>& source, PanelFormat format, int64_t begin,
                int64_t end, T* packed) {
  const int64_t length = source.run_length, depth = source.runs * length;
  if (depth == 0) return;
  for (int64_t column = begin; column < end; column += format.width) {
    const int64_t columns = std::min(format.width, end - column);
    const int64_t width = RoundUp(columns, format.lanes);
    const T* const data = source.data + column * source.column_stride;
    T* const panel = packed + column * depth;
    if (columns < width) std::fill_n(panel, depth * width, T());
    if (source.run_stride == 1 && source.runs >= 4) {
      // A filter's taps are neighbours, so they move together.
      for (int64_t k = 0; k < length; ++k) {
        CopyToRows(data + k * source.row_stride, 1, source.column_stride,
                   source.runs, columns, panel + k * width, length * width);
      }
      continue;
    }
    for (int64_t run = 0; run < source.runs; ++run) {
      CopyToRows(data + run * source.run_stride, source.row_stride,
                 source.column_stride, length, columns,
                 panel + run * length * width, width);
    }
  }
}

template <typename T>
void PackPanels(const PackSource<T>& source, T* packed) {
  PackPanels(source, PanelFormatOf<T>(), 0, source.columns, packed);
}

template <typename T>
void PackPanels(const PackSource<T>& source, T* packed, ThreadPool& pool,
                PanelFormat format = PanelFormatOf<T>()) {
  const int64_t width = format.width;
  pool.ForEachRange(source.columns,
                    width * GrainFor(width * source.runs * source.run_length),
                    [&](int64_t begin, int64_t end) {
                      PackPanels(source, format, begin, end, packed);
                    });
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_PACK_H_
