// Finds the runs of steps whose work a device can record and replay.
//
// A step qualifies if its work follows from its plan and from the addresses of
// caches: each operand is constant, lies in the arena, belongs to a KV cache or
// is a value on the host that was known when the plan was made. A step that
// touches another input or output is left out, since those may move with every
// run.

#ifndef TENON_RUNTIME_EXECUTOR_CAPTURE_RANGES_H_
#define TENON_RUNTIME_EXECUTOR_CAPTURE_RANGES_H_

#include <cstddef>
#include <vector>

#include "runtime/executor/blueprint.h"
#include "runtime/executor/schedule.h"

namespace tenon {

struct CaptureRange {
  size_t begin = 0;
  size_t end = 0;
  // The operands outside the arena, whose addresses decide the work too.
  std::vector<SlotId> addressed;
  // The steps that make some of those.
  std::vector<size_t> allocating;
};

// For each slot, whether it is the root of a tensor on the device and outside
// the arena that a step with a cache reads, or continues the cache in.
std::vector<bool> FindCacheOperands(const Blueprint& blueprint,
                                    const Schedule& schedule);

std::vector<CaptureRange> FindCaptureRanges(const Blueprint& blueprint,
                                            const Schedule& schedule);

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_CAPTURE_RANGES_H_
