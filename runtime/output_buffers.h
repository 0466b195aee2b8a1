// Runs that leave their outputs in the caller's memory.

#ifndef TENON_RUNTIME_OUTPUT_BUFFERS_H_
#define TENON_RUNTIME_OUTPUT_BUFFERS_H_

#include <span>
#include <vector>

#include "runtime/context.h"
#include "runtime/executable.h"

namespace tenon {

bool IsAligned(const void* data, ElementType type);

// `buffers` has one entry for each output, which is null for an output that
// should own its memory. A buffer may overlap an input, at the cost of a copy,
// which a cache that is continued in place does not pay.
Result<std::vector<Value>> RunIntoBuffers(Executable& executable,
                                          std::span<const Value> arguments,
                                          OutputBuffers buffers,
                                          StepObserver* observer);

}  // namespace tenon

#endif  // TENON_RUNTIME_OUTPUT_BUFFERS_H_
