// The right operand of an integer product, packed for its kernels.
//
// Weights stay one byte each, with the sign that the configuration asks for.
// The zero points play no part, so they need not be constant.
//
// A packed matrix is a row of panels, each as wide as its configuration says,
// and filled up with zeros. A panel starts with the sum of each column's signed
// weights, in 32 bits. Then it holds a step of four rows at a time,
// interleaved, or for some configurations two steps, with an odd one last. So
// the panel at column j starts at byte j * ColumnBytes(steps).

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
  // Of shape [groups * filters, channels, taps], where a line of the kernel has
  // `line_taps`.
  static WeightLayout OfFilters(int64_t groups, int64_t filters,
                                int64_t channels, int64_t taps,
                                int64_t line_taps = 1);

  // Of filters: the same with a few small groups taken as one, which fills a
  // vector. Their weights are packed block-diagonally, so those must have the
  // zero point of an int8, 0 or 128. Packing them allocates.
  WeightLayout WithGroupsMerged() const;

  int64_t depth() const { return runs * run_length; }
  int64_t segment_length() const { return segment_runs * run_length; }
  int64_t steps() const {
    return runs / segment_runs * CeilDiv(segment_length(), kStepLength);
  }
  // Each matrix is one filter of one channel. Such weights are packed as
  // [taps, matrices], signed and without panels.
  bool is_depthwise() const {
    return of_filters && matrices > 1 && columns == 1 && run_length == 1;
  }
  // Of one matrix of panels.
  int64_t matrix_bytes() const;
  uint64_t packed_bytes() const;

  bool of_filters = false;
  // So many of the given groups make a matrix.
  int64_t merged = 1;
  int64_t matrices = 0;
  int64_t columns = 0;
  int64_t runs = 1;
  int64_t run_length = 0;
  // So many runs make a segment (ByteRows), which is filled up to whole steps.
  int64_t segment_runs = 1;
  int64_t row_stride = 0;
  int64_t column_stride = 0;
  const IntegerGemmConfig* config = &ChooseIntegerGemmConfig();
};

void PackWeights(const WeightLayout& layout, ByteArray weights, int8_t* packed,
                 ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_WEIGHTS_H_
