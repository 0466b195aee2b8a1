// Resizes a dense array along some of its axes, by a table for each.

#ifndef TENON_OPS_CPU_RESAMPLE_RESIZE_H_
#define TENON_OPS_CPU_RESAMPLE_RESIZE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ops/shared/resize_table.h"
#include "runtime/base/shape.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Neither the input nor the output is empty.
class Resizing {
 public:
  // `axes` rise. The others keep their pixels.
  Resizing(const Shape& input, std::vector<ResizedAxis> axes);

  bool is_identity() const { return axes_.empty(); }

  // Copies the first input pixel of each output pixel. Elements are 1, 2, 4, 8
  // or 16 bytes.
  void Pick(const std::byte* input, std::byte* output, int64_t element_size,
            ThreadPool& pool) const;

  // Interpolates along one axis after another, of which there must be one. T is
  // float or double.
  template <typename T>
  void Blend(const T* input, T* output, T* scratch, ThreadPool& pool) const;

  // The room that Blend needs.
  int64_t scratch_elements() const { return buffers_[0] + buffers_[1]; }

 private:
  struct Pass {
    size_t index;  // Into axes_.
    int64_t outer;
    int64_t inner;
  };

  void PlanPasses();
  int64_t SourceRow(int64_t row) const;

  Shape input_;
  Shape output_;
  std::vector<ResizedAxis> axes_;
  std::vector<Pass> passes_;
  // The sizes of the two arrays that passes take turns to write.
  int64_t buffers_[2] = {};
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_RESAMPLE_RESIZE_H_
