// Runs that leave their outputs in the caller's memory.

#ifndef TENON_RUNTIME_OUTPUT_BUFFERS_H_
#define TENON_RUNTIME_OUTPUT_BUFFERS_H_

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "runtime/context.h"
#include "runtime/executable.h"

namespace tenon {

// Memory for each of a program's outputs.
using OutputBuffers = std::span<const std::span<std::byte>>;

// What a caller asks of an output's shape, beyond that it fits its buffer.
using ShapeCheck = std::function<Status(size_t output, const Tensor& tensor)>;

bool IsAligned(const void* data, ElementType type);

// `buffers` has one entry for each output, which is null for an output that
// should own its memory. A buffer may overlap an input, at the cost of a copy,
// which a cache that is continued in place does not pay.
//
// No buffer is written before all are known to suit, except such a cache, which
// waits only for its own shape. `check` may be empty.
Result<std::vector<Value>> RunIntoBuffers(Executable& executable,
                                          std::span<const Value> arguments,
                                          OutputBuffers buffers,
                                          const ShapeCheck& check,
                                          StepObserver* observer);

}  // namespace tenon

#endif  // TENON_RUNTIME_OUTPUT_BUFFERS_H_
