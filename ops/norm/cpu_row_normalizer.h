// The plan of the CPU kernels that normalise over trailing axes, and then apply
// a scale and a bias of any shapes that broadcast.

#ifndef TENON_OPS_NORM_CPU_ROW_NORMALIZER_H_
#define TENON_OPS_NORM_CPU_ROW_NORMALIZER_H_

#include <cstdint>
#include <optional>

#include "ops/core/axis.h"
#include "ops/cpu/elementwise/broadcast.h"
#include "ops/cpu/normalize/layer_norm.h"
#include "runtime/base/shape.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

class RowNormalizer {
 public:
  RowNormalizer(const Shape& shape, Axis axis, const Tensor& scale,
                const Tensor* bias);

  int64_t rows() const { return rows_; }

  // Fills in the rows and columns itself. T is float or double.
  template <typename T>
  void Run(cpu::LayerNormArguments<T> arguments, ThreadPool& pool) const;

 private:
  int64_t rows_;
  int64_t columns_;
  // Set for an operand that is not simply one value for each column, and so
  // takes a pass of its own.
  std::optional<cpu::Broadcast> scale_;
  std::optional<cpu::Broadcast> bias_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_NORM_CPU_ROW_NORMALIZER_H_
