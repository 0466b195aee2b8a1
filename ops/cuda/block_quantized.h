// GEMV and GEMM with block-quantised weights, which are read as MatMulNBits
// stores them and never expanded in memory:
//
//   weight[k, column] = (code[column, k] - zero[column, block]) *
//                       scale[column, block]
//
// Sums are in float32. A GEMM of 16-bit floats rounds each weight to that type
// for the tensor cores, and a GEMV rounds nothing.

#ifndef TENON_OPS_CUDA_BLOCK_QUANTIZED_H_
#define TENON_OPS_CUDA_BLOCK_QUANTIZED_H_

#include <cstdint>

#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

// y = a * weights + bias, for dense a and y.
template <typename T>
struct BlockQuantizedProduct {
  Status Run(Stream& stream) const;

  const T* a;
  // Each column has whole blocks. A byte's first code is in its low bits.
  const uint8_t* codes;
  const T* scales;
  // Floats, or uint8 with codes, each column starting a byte. If null, every
  // zero point is the middle code.
  const Tensor* zero_points;
  const T* bias;  // May be null.
  T* y;
  int64_t rows;
  int columns;
  int depth;
  int bits;        // 2, 4 or 8.
  int block_size;  // A multiple of 16.
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_BLOCK_QUANTIZED_H_
