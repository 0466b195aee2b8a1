// Linear quantisation of whole tensors, with the results of
// ops/cpu/quantized/quantize.h.

#ifndef TENON_OPS_CUDA_QUANTIZE_H_
#define TENON_OPS_CUDA_QUANTIZE_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

// The operands and attributes of QuantizeLinear and DequantizeLinear.
struct Quantization {
  const Tensor& scale;
  const Tensor* zero_point;  // Null for zeros.
  // Neither counts if there is only one scale.
  size_t axis;
  int64_t block_size;
};

// `precision` is the type to divide in.
Status Quantize(const Quantization& quantization, ElementType precision,
                bool saturate, const Tensor& x, Tensor& y, Stream& stream);

Status Dequantize(const Quantization& quantization, const Tensor& x, Tensor& y,
                  Stream& stream);

inline constexpr size_t kDynamicQuantizeScratchBytes = 2048;

// As DynamicQuantizeLinear.
Status DynamicQuantize(const Tensor& x, Tensor& y, Tensor& scale,
                       Tensor& zero_point, std::byte* scratch, Stream& stream);

// As QuantizedAdd. The parameters are those of a, b and c.
Status AddQuantized(const Tensor& a, const Tensor& b, Tensor& c,
                    std::span<const float> scales,
                    std::span<const int64_t> zero_points, bool relu,
                    Stream& stream);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_QUANTIZE_H_
