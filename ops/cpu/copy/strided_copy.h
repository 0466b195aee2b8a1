// Copies elements between two strided views: slices, broadcasts, reversals, and
// the pieces of a concatenation.

#ifndef TENON_OPS_CPU_COPY_STRIDED_COPY_H_
#define TENON_OPS_CPU_COPY_STRIDED_COPY_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/cpu/elementwise/loop_nest.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

class StridedCopy {
 public:
  StridedCopy() = default;

  // Strides count elements, whose size is 1, 2, 4, 8 or 16 bytes. Those of the
  // source may be negative or zero.
  StridedCopy(std::span<const int64_t> shape,
              std::span<const int64_t> source_strides,
              std::span<const int64_t> target_strides, size_t element_size);

  // To a dense target.
  StridedCopy(std::span<const int64_t> shape,
              std::span<const int64_t> source_strides, size_t element_size);

  // Both point at the element whose indices are all 0. The views must not
  // overlap.
  void Run(const void* source, void* target, ThreadPool& pool) const;

 private:
  LoopNest nest_;  // Strides are in bytes: the source's, then the target's.
  int64_t element_size_ = 1;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_COPY_STRIDED_COPY_H_
