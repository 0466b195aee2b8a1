// The right operand of an integer product, and how it is packed.
//
// Packed weights are signed: uint8 ones lose 128. Their shape is [matrices,
// columns, taps, channels], with zeros that fill the channels up to whole
// chunks. Depthwise filters are [taps, matrices * columns], filled up likewise.

#ifndef TENON_OPS_CUDA_INTEGER_WEIGHTS_H_
#define TENON_OPS_CUDA_INTEGER_WEIGHTS_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/shape.h"
#include "runtime/device.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::cuda {

struct IntegerWeights {
  // The bytes of one load.
  static constexpr int kChunk = 16;

  // The last two axes are [depth, columns]. A vector is one column.
  static IntegerWeights OfMatrices(const Shape& shape);
  // Of shape [groups * filters, channels, taps...].
  static IntegerWeights OfFilters(const Shape& shape, int64_t groups);

  // Of one tap.
  constexpr int64_t line_chunks() const {
    return CeilDiv(is_depthwise ? matrices * columns : channels, kChunk);
  }
  int64_t chunks() const {
    return (is_depthwise ? 1 : matrices * columns) * taps * line_chunks();
  }
  size_t packed_bytes() const { return chunks() * kChunk; }

  // From the host, for a constant.
  Result<Tensor> PackAndUpload(const Tensor& weights, const Device& gpu,
                               ThreadPool& pool) const;
  Status Pack(const Tensor& weights, std::byte* packed, Stream& stream) const;

  int64_t matrices;
  int64_t columns;
  int64_t taps;
  int64_t channels;
  // Before they are packed. Taps are next to each other.
  int64_t column_stride;
  int64_t channel_stride;
  bool is_depthwise = false;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_INTEGER_WEIGHTS_H_
