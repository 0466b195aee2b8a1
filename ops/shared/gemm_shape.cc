#include "ops/shared/gemm_shape.h"

namespace tenon {

namespace {

MatrixLayout LayoutOf(const StridedShape& operand, size_t batch_axes) {
  const size_t row_axis = operand.extents.size() - 2;
  const bool transposed = operand.strides.back() != 1;
  MatrixLayout layout = {
      .stride = operand.strides[row_axis + (transposed ? 1 : 0)],
      .transposed = transposed,
      .batch_strides = Shape(batch_axes - row_axis, 0)};
  for (size_t axis = 0; axis < row_axis; ++axis) {
    layout.batch_strides.push_back(
        operand.extents[axis] == 1 ? 0 : operand.strides[axis]);
  }
  return layout;
}

}  // namespace

GemmShape MatrixProduct(const Shape& a, bool transpose_a, const Shape& b,
                        bool transpose_b) {
  const int64_t columns = b[transpose_b ? 0 : 1];
  return {.rows = a[transpose_a ? 1 : 0],
          .columns = columns,
          .depth = a[transpose_a ? 0 : 1],
          .a = {.stride = a[1], .transposed = transpose_a},
          .b = MatrixLayout{.stride = b[1], .transposed = transpose_b},
          .c = {.stride = columns}};
}

StridedShape::StridedShape(const Shape& shape,
                           std::span<const int64_t> permutation) {
  const Shape dense = Strides(shape);
  for (const int64_t axis : permutation) {
    extents.push_back(shape[axis]);
    strides.push_back(dense[axis]);
  }
}

GemmShape BatchedProduct(const StridedShape& a, const StridedShape& b,
                         const StridedShape& c) {
  const size_t batch_axes = c.extents.size() - 2;
  return {.rows = c.extents[batch_axes],
          .columns = c.extents.back(),
          .depth = a.extents.back(),
          .batch = Shape(c.extents.slice(0, batch_axes)),
          .a = LayoutOf(a, batch_axes),
          .b = LayoutOf(b, batch_axes),
          .c = LayoutOf(c, batch_axes)};
}

GemmShape MatMulProduct(Shape a, Shape b, Shape c) {
  if (b.size() == 1) b.push_back(1);
  if (b.size() == 2) return MatrixProduct(AsRows(a), false, b, false);
  if (a.size() == 1) {
    a.insert(0, 1);
    c.insert(c.size() - 1, 1);
  }
  return BatchedProduct(StridedShape(a), StridedShape(b), StridedShape(c));
}

}  // namespace tenon
