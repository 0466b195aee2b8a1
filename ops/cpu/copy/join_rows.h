// Concatenates matrices side by side. It is made for short rows, such as the
// channels of a pixel, where a call to memcpy would cost more than the copy.

#ifndef TENON_OPS_CPU_COPY_JOIN_ROWS_H_
#define TENON_OPS_CPU_COPY_JOIN_ROWS_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/function_ref.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct DenseRows {
  const std::byte* data;
  int64_t row_bytes;
};

// Each of the `parts` matrices has as many `rows` as the target, whose
// `row_bytes` are the sum of theirs.
void JoinRows(size_t parts, FunctionRef<DenseRows(size_t)> part, int64_t rows,
              int64_t row_bytes, std::byte* target, ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_COPY_JOIN_ROWS_H_
