// Runs that leave their outputs in the caller's memory.

#ifndef TENON_RUNTIME_EXECUTOR_OUTPUT_BUFFERS_H_
#define TENON_RUNTIME_EXECUTOR_OUTPUT_BUFFERS_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/executor/context.h"
#include "runtime/executor/executable.h"

namespace tenon {

// Memory for each of a program's outputs.
using OutputBuffers = std::span<const std::span<std::byte>>;

// What a caller asks of an output's shape, beyond that it fits its buffer.
using ShapeCheck = std::function<Status(size_t output, const Tensor& tensor)>;

bool IsAligned(const void* data, ElementType type);

struct OutputTargets {
  // One entry for each output, which is null for an output that should own its
  // memory. A buffer may overlap an input, at the cost of a copy, which a cache
  // that is continued in place does not pay.
  OutputBuffers buffers;
  // One entry for each output, or none if all go to the host. With
  // kWhereComputed, a buffer is in the memory of the program's device.
  std::span<const OutputPlace> places;
  ShapeCheck check;  // May be empty.
};

// It studies the program once, since a decoder binds dozens of caches for a run
// of a millisecond. Any number of threads may use it at once.
class BufferRunner {
 public:
  explicit BufferRunner(Executable& executable);

  // No buffer is written before all are known to suit, except a cache that is
  // continued in place, which waits only for its own shape.
  Result<std::vector<Value>> Run(std::span<const Value> arguments,
                                 const OutputTargets& targets,
                                 StepObserver* observer) const;

 private:
  class CheckedOutputs;

  struct Output {
    // How many steps must be planned before its shape is known.
    size_t steps_until_shape = 0;
    // The input that it continues as a cache, if nothing else reads that.
    std::optional<size_t> cache;
  };

  Executable& executable_;
  std::vector<Output> outputs_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_OUTPUT_BUFFERS_H_
