// Exact products of 8-bit integers less their zero points: of matrices, and of
// channel-last images with filters. Sums that outgrow 32 bits wrap.
//
// Each thread takes a block of rows of the left operand at a time. For a
// convolution those are the windows of some output pixels (byte_windows.h).
//
// Scratch space starts on a multiple of kAlignment. Zero points are whole
// numbers, held as floats like the scales beside them.

#ifndef TENON_OPS_CPU_QUANTIZED_PRODUCT_H_
#define TENON_OPS_CPU_QUANTIZED_PRODUCT_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/conv/window.h"
#include "ops/cpu/quantized/block_sums.h"
#include "ops/cpu/quantized/byte_array.h"
#include "ops/cpu/quantized/scaling.h"
#include "ops/cpu/quantized/weights.h"
#include "runtime/base/shape.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Of two dense stacks of matrices.
struct IntegerProduct {
  uint64_t ScratchBytes(int threads) const;

  // A has a zero point for each row of each of its own matrices, and the output
  // a scale. Likewise for the columns of B.
  void Run(ByteArray a, const float* a_zero_points, const PackedWeights& b,
           const IntegerOutput& output, std::byte* scratch,
           ThreadPool& pool) const;

  // Of each matrix of A.
  int64_t rows;
  WeightLayout b_layout;
  // The leading axes of A and of B. They have one rank, and broadcast.
  Shape a_batch;
  Shape b_batch;
};

// The output's rows are its pixels, and its columns the filters of all groups.
// Padding counts as the input's zero point.
struct IntegerConv {
  uint64_t ScratchBytes(int threads) const;

  void Run(ByteArray input, float input_zero_point,
           const PackedWeights& filters, const IntegerOutput& output,
           std::byte* scratch, ThreadPool& pool) const;

  Window window;
  WeightLayout layout;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_PRODUCT_H_
