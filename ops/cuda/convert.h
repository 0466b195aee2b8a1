// Converts arrays between numeric element types, by the rules of ONNX's Cast.

#ifndef TENON_OPS_CUDA_CONVERT_H_
#define TENON_OPS_CUDA_CONVERT_H_

#include "ops/shared/cast_rules.h"
#include "runtime/device.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

// The tensors have one shape, and do not overlap.
Status Convert(const Tensor& input, Tensor& output, Stream& stream,
               ConvertOptions options = {});

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_CONVERT_H_
