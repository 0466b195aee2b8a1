#include "ops/fused/quantized_operands.h"

namespace tenon::ops {

MatrixStacks::MatrixStacks(const Shape& left, const Shape& right)
    : a(left), b(right) {
  if (b.size() == 1) b.push_back(1);
  while (a.size() < b.size()) a.insert(0, 1);
  while (b.size() < a.size()) b.insert(0, 1);
}

Shape MatrixStacks::Rows() const {
  Shape rows = a;
  rows.back() = 1;
  return rows;
}

Shape MatrixStacks::Columns() const {
  Shape columns = b;
  columns[b.size() - 2] = 1;
  return columns;
}

Shape ParameterShape(const Tensor* parameter, const Shape& lines) {
  Shape shape;
  if (parameter != nullptr && parameter->size() > 1) shape = parameter->shape();
  // A vector with one a row stands upright.
  if (shape.size() == 1 && lines.back() == 1) shape.push_back(1);
  return shape;
}

}  // namespace tenon::ops
