// Places a dense array in a larger or smaller one. What sticks out is cut off,
// and the margins are then filled from what is left.

#ifndef TENON_OPS_CPU_COPY_PADDED_COPY_H_
#define TENON_OPS_CPU_COPY_PADDED_COPY_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ops/cpu/copy/strided_copy.h"
#include "ops/shared/pad_mode.h"
#include "runtime/base/shape.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

class PaddedCopy {
 public:
  // The input's first element lands at `origin`, which may lie outside the
  // output. Unless the mode is kConstant, some element must land inside.
  PaddedCopy(const Shape& input, const Shape& output, const Shape& origin,
             PadMode mode, size_t element_size);

  // `value` is the element that kConstant fills with. Null stands for zeros.
  void Run(const void* input, const void* value, void* output,
           ThreadPool& pool) const;

 private:
  enum class Source : uint8_t { kInput, kValue, kOutput };

  struct Step {
    Source source;
    int64_t from;  // Offsets in elements.
    int64_t to;
    StridedCopy copy;
  };

  // A part of the output.
  struct Box {
    Shape extents;
    int64_t offset = 0;
  };

  // Fills `width` positions next to `filled` along `axis`: after it if `side`
  // is 1, and before it if that is -1.
  void AddMargin(const Box& filled, size_t axis, int64_t side, int64_t width);
  void AddFill(const Box& box);

  PadMode mode_;
  size_t element_size_;
  Shape strides_;  // Of the output.
  std::vector<Step> steps_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_COPY_PADDED_COPY_H_
