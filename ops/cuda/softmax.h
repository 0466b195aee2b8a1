// Softmax along an axis, or its logarithm.

#ifndef TENON_OPS_CUDA_SOFTMAX_H_
#define TENON_OPS_CUDA_SOFTMAX_H_

#include "runtime/base/shape.h"
#include "runtime/device.h"

namespace tenon::cuda {

// T is a float. The output may be the input.
template <typename T>
Status Softmax(AxisSplit split, bool logarithm, const T* input, T* output,
               Stream& stream);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_SOFTMAX_H_
