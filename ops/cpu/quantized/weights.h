// The right operand of an integer product, packed for its kernels.
//
// Weights stay one byte each, and are always signed: uint8 ones lose 128. The
// zero points play no part, so they need not be constant.
//
// A packed matrix is a row of panels, each as wide as its configuration says,
// and filled up with zeros. A panel starts with the sum of each column, in 32
// bits. Then it holds four rows at a time, interleaved, as VNNI takes them. So
// the panel at column j starts at byte j * ColumnBytes(depth).

#ifndef TENON_OPS_CPU_QUANTIZED_WEIGHTS_H_
#define TENON_OPS_CPU_QUANTIZED_WEIGHTS_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/quantized/block_sums.h"
#include "ops/cpu/quantized/byte_array.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// A dense stack of matrices. The rows of each come in runs, one for each tap of
// a filter. Strides count elements.
struct WeightLayout {
  // Of shape [matrices, depth, columns].
  static WeightLayout OfMatrices(int64_t matrices, int64_t depth,
                                 int64_t columns);
  // Of shape [groups * filters, channels, taps].
  static WeightLayout OfFilters(int64_t groups, int64_t filters,
                                int64_t channels, int64_t taps);

  int64_t depth() const { return runs * run_length; }
  // Each matrix is one filter of one channel. Such weights are packed as
  // [taps, matrices], without panels.
  bool is_depthwise() const {
    return of_filters && matrices > 1 && columns == 1 && run_length == 1;
  }
  // Of one matrix of panels.
  int64_t matrix_bytes() const;
  size_t packed_bytes() const;

  bool of_filters = false;
  int64_t matrices = 0;
  int64_t columns = 0;
  int64_t runs = 1;
  int64_t run_length = 0;
  int64_t row_stride = 0;
  int64_t column_stride = 0;
  const IntegerGemmConfig* config = &ChooseIntegerGemmConfig();
};

void PackWeights(const WeightLayout& layout, ByteArray weights, int8_t* packed,
                 ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_WEIGHTS_H_
