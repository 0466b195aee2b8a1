// Normalises a tensor over its trailing axes, and applies a scale and a bias
// that broadcast to it.

#ifndef TENON_OPS_CUDA_LAYER_NORM_H_
#define TENON_OPS_CUDA_LAYER_NORM_H_

#include <cstddef>

#include "runtime/device.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

// All the tensors hold floats, each of its own type. `y` may be the memory of
// `x`.
struct LayerNorm {
  // T is the type of `y`.
  template <typename T>
  Status Run(Stream& stream) const;

  // The same with `x + x_bias + skip` in the place of `x`. Those three are of
  // type T and broadcast to `y`, and each sum is rounded to T. `x_bias` and
  // `sum` may be null.
  template <typename T>
  Status RunOnSum(const Tensor* x_bias, const Tensor& skip, Tensor* sum,
                  Stream& stream) const;

  const Tensor& x;
  const Tensor& scale;
  const Tensor* bias = nullptr;
  Tensor& y;
  // A value for each row.
  Tensor* mean = nullptr;
  Tensor* inverse_deviation = nullptr;
  size_t axis;  // The first of the rows'.
  float epsilon;
  bool subtracts_mean = true;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_LAYER_NORM_H_
