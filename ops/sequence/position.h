// Positions in a sequence, which count from the back when they are negative.

#ifndef TENON_OPS_SEQUENCE_POSITION_H_
#define TENON_OPS_SEQUENCE_POSITION_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/status.h"
#include "runtime/tensor.h"

namespace tenon::ops {

// The one element of an int32 or int64 tensor, counted from the front of `size`
// items. With `past_end`, it may equal their number.
inline Result<size_t> ResolvePosition(const Tensor& position, size_t size,
                                      bool past_end = false) {
  const int64_t stated = position.type() == ElementType::kInt32
                             ? *position.data<int32_t>()
                             : *position.data<int64_t>();
  const auto count = static_cast<int64_t>(size);
  if (stated < -count || stated >= count + (past_end ? 1 : 0)) {
    return Invalid("position ", stated, " is out of range for a sequence of ",
                   count);
  }
  return stated < 0 ? stated + count : stated;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_SEQUENCE_POSITION_H_
