// The weights of a recurrent layer, packed for GEMM: once if they are constant,
// and otherwise once a run, however many steps then use them.

#ifndef TENON_OPS_RECURRENT_CPU_WEIGHTS_H_
#define TENON_OPS_RECURRENT_CPU_WEIGHTS_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/gemm/pack.h"
#include "runtime/base/shape.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/kernel.h"
#include "runtime/tensor.h"

namespace tenon::ops {

// A tensor of shape [directions, rows, depth], seen as a stack of matrices that
// are each transposed and become the right operand of a product.
template <typename T>
class RecurrentWeights {
 public:
  // `rows` has the height of each matrix. They add up to the whole tensor.
  RecurrentWeights(const Shape& rows, int64_t depth)
      : rows_(rows), depth_(depth) {}

  int64_t packed_size() const { return Offset(rows_.size()); }

  // Where the panels of a matrix start among the packed elements.
  int64_t Offset(size_t matrix) const {
    int64_t offset = 0;
    for (const int64_t rows : rows_.slice(0, matrix)) {
      offset += cpu::PackedElements<T>(depth_, rows);
    }
    return offset;
  }

  void PackInto(const Tensor& weights, T* packed) const {
    const T* data = weights.data<T>();
    for (size_t matrix = 0; matrix < rows_.size(); ++matrix) {
      cpu::PackPanels<T>({.data = data,
                          .columns = rows_[matrix],
                          .run_length = depth_,
                          .row_stride = 1,
                          .column_stride = depth_},
                         packed + Offset(matrix));
      data += rows_[matrix] * depth_;
    }
  }

  Result<Buffer> Pack(const KernelSetup& setup, const Fact& weights,
                      const PackFormat& format) const {
    return setup.Pack(
        {&weights}, format, packed_size() * sizeof(T), [&](std::byte* packed) {
          PackInto(*weights.constant, reinterpret_cast<T*>(packed));
        });
  }

 private:
  Shape rows_;
  int64_t depth_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RECURRENT_CPU_WEIGHTS_H_
