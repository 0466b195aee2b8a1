#include "ops/norm/cpu_row_normalizer.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "ops/cpu/elementwise/map.h"

namespace tenon::ops {

[[clang::minsize]] RowNormalizer::RowNormalizer(const Shape& shape, Axis axis,
                                                const Tensor& scale,
                                                const Tensor* bias) {
  const size_t first = axis.In(shape.size());
  rows_ = Product(shape.slice(0, first));
  columns_ = Product(shape.slice(first));
  const auto is_row = [&](const Shape& operand) {
    const size_t outer =
        operand.size() - std::min(operand.size(), shape.size() - first);
    return Product(operand.slice(0, outer)) == 1 &&
           Product(operand) == columns_;
  };
  if (!is_row(scale.shape())) {
    scale_ = cpu::Broadcast(shape, {shape, scale.shape()});
  }
  if (bias != nullptr && (scale_ || !is_row(bias->shape()))) {
    bias_ = cpu::Broadcast(shape, {shape, bias->shape()});
  }
}

template <typename T>
void RowNormalizer::Run(cpu::LayerNormArguments<T> arguments,
                        ThreadPool& pool) const {
  arguments.rows = rows_;
  arguments.columns = columns_;
  const T* scale = scale_ ? std::exchange(arguments.scale, nullptr) : nullptr;
  const T* bias = bias_ ? std::exchange(arguments.bias, nullptr) : nullptr;
  cpu::LayerNorm(arguments, pool);
  T* y = arguments.output;
  if (scale_) cpu::Map(*scale_, y, scale, y, pool, std::multiplies<T>());
  if (bias_) cpu::Map(*bias_, y, bias, y, pool, std::plus<T>());
}

template void RowNormalizer::Run(cpu::LayerNormArguments<float>,
                                 ThreadPool&) const;
template void RowNormalizer::Run(cpu::LayerNormArguments<double>,
                                 ThreadPool&) const;

}  // namespace tenon::ops
