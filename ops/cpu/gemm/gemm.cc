#include "ops/cpu/gemm/gemm.h"

#include <algorithm>
#include <cassert>

#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/gemm/pack.h"
#include "ops/cpu/gemm/partition.h"

namespace tenon::cpu {
namespace {

// A whole number of panels in every format.
constexpr int64_t kColumnsPackedAtOnce = 128;

template <typename T>
PackSource<T> ColumnsOf(const T* b, const MatrixLayout& layout, int64_t depth,
                        int64_t column, int64_t columns) {
  const int64_t column_stride = layout.transposed ? layout.stride : 1;
  return {.data = depth > 0 ? b + column * column_stride : nullptr,
          .columns = columns,
          .run_length = depth,
          .row_stride = layout.transposed ? 1 : layout.stride,
          .column_stride = column_stride};
}

int64_t BatchOffset(const Shape& batch, const MatrixLayout& layout,
                    int64_t matrix) {
  int64_t offset = 0;
  for (size_t axis = batch.size(); axis-- > 0; matrix /= batch[axis]) {
    offset += matrix % batch[axis] * layout.batch_strides[axis];
  }
  return offset;
}

}  // namespace

template <typename T>
Result<PackedMatrix<T>> PackedMatrix<T>::Pack(const T* b, int64_t depth,
                                              int64_t columns,
                                              const MatrixLayout& layout,
                                              ThreadPool& pool) {
  TENON_ASSIGN(Buffer panels, Host().Allocate(Bytes(depth, columns)));
  PackInto(b, depth, columns, layout, reinterpret_cast<T*>(panels.get()), pool);
  return PackedMatrix(std::move(panels));
}

template <typename T>
uint64_t PackedMatrix<T>::Bytes(int64_t depth, int64_t columns) {
  return PackedElements<T>(depth, columns) * sizeof(T);
}

template <typename T>
void PackedMatrix<T>::PackInto(const T* b, int64_t depth, int64_t columns,
                               const MatrixLayout& layout, T* panels,
                               ThreadPool& pool) {
  PackPanels(ColumnsOf(b, layout, depth, 0, columns), panels, pool);
}

template <typename T>
GemmPlan<T>::GemmPlan(const GemmShape& shape, int threads)
    : shape_(shape), threads_(threads) {
  if (shape.b.has_value()) {
    packed_columns_ = std::min(shape.columns, kColumnsPackedAtOnce);
    packed_bytes_ =
        RoundUp(PackedElements<T>(shape.depth, packed_columns_) * sizeof(T),
                kAlignment);
  }
  const int64_t copied_rows =
      shape.a.transposed ? std::min(shape.rows, kBlockRows) : 0;
  thread_bytes_ = packed_bytes_ +
                  RoundUp(copied_rows * shape.depth * sizeof(T), kAlignment);
}

template <typename T>
void GemmPlan<T>::Run(const GemmOperands<T>& operands, std::byte* scratch,
                      ThreadPool& pool) const {
  assert(pool.threads() <= threads_);
  ForEachPart(
      {Product(shape_.batch), shape_.rows, shape_.columns, shape_.depth},
      PanelFormatOf<T>().width, pool, [&](const ProductPart& part, int thread) {
        RunPart(operands, part, scratch + thread * thread_bytes_);
      });
}

template <typename T>
void GemmPlan<T>::RunPart(const GemmOperands<T>& operands,
                          const ProductPart& part, std::byte* scratch) const {
  GemmOperands<T> matrices = operands;
  const int64_t c_offset = BatchOffset(shape_.batch, shape_.c, part.matrix);
  matrices.c += c_offset;
  if (matrices.epilogue.residual != nullptr) {
    matrices.epilogue.residual += c_offset;
  }
  // With no depth, A and B are empty and may be null.
  if (shape_.depth == 0) {
    return MultiplyPanels(matrices, part, nullptr, nullptr);
  }

  matrices.a += BatchOffset(shape_.batch, shape_.a, part.matrix);
  T* const a_copy = reinterpret_cast<T*>(scratch + packed_bytes_);
  if (!shape_.b.has_value()) {
    return MultiplyPanels(matrices, part,
                          matrices.b + part.column * shape_.depth, a_copy);
  }

  matrices.b += BatchOffset(shape_.batch, *shape_.b, part.matrix);
  T* const panels = reinterpret_cast<T*>(scratch);
  const int64_t end = part.column + part.columns;
  for (ProductPart piece = part; piece.column < end;
       piece.column += packed_columns_) {
    piece.columns = std::min(packed_columns_, end - piece.column);
    PackPanels(ColumnsOf(matrices.b, *shape_.b, shape_.depth, piece.column,
                         piece.columns),
               panels);
    MultiplyPanels(matrices, piece, panels, a_copy);
  }
}

template <typename T>
void GemmPlan<T>::MultiplyPanels(const GemmOperands<T>& matrices,
                                 const ProductPart& part, const T* panels,
                                 T* a_copy) const {
  const int64_t depth = shape_.depth;
  const int64_t a_stride = depth > 0 ? shape_.a.stride : 0;
  const bool copies = depth > 0 && shape_.a.transposed;
  ForEachRowBlock(part, [&](int64_t row, int64_t rows) {
    if (copies) {
      CopyToRows(matrices.a + row, 1, a_stride, rows, depth, a_copy, depth);
    }
    MultiplyRows<T>(copies ? a_copy : matrices.a + row * a_stride,
                    copies ? depth : a_stride,
                    {.rows = rows,
                     .columns = part.columns,
                     .runs = 1,
                     .run_length = depth,
                     .b = panels,
                     .c = matrices.c + row * shape_.c.stride + part.column,
                     .c_stride = shape_.c.stride,
                     .alpha = matrices.alpha,
                     .epilogue = matrices.epilogue.From(row, part.column)});
  });
}

template class PackedMatrix<float>;
template class PackedMatrix<double>;
template class PackedMatrix<int32_t>;
template class PackedMatrix<int64_t>;
template class PackedMatrix<uint32_t>;
template class PackedMatrix<uint64_t>;
template class GemmPlan<float>;
template class GemmPlan<double>;
template class GemmPlan<int32_t>;
template class GemmPlan<int64_t>;
template class GemmPlan<uint32_t>;
template class GemmPlan<uint64_t>;

}  // namespace tenon::cpu
