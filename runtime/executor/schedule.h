// What can be worked out about running a program before any shape is known:
// when each step runs, where each value lives, and when it dies.
//
// Steps fall into segments. All shapes within a segment can be found before its
// first step runs, so its arena is planned in one go. A segment ends after a
// step that sizes its own outputs, and before a step whose shape depends on
// data that the segment computes.

#ifndef TENON_RUNTIME_EXECUTOR_SCHEDULE_H_
#define TENON_RUNTIME_EXECUTOR_SCHEDULE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/executor/blueprint.h"

namespace tenon {

struct Schedule {
  enum class Phase : uint8_t {
    kNormal,
    // Shape arithmetic. It runs while shapes are found, and so not at all in a
    // run whose shapes repeat.
    kEarly,
    // It sizes and assigns its own outputs.
    kDynamic,
  };

  struct Step {
    Phase phase = Phase::kNormal;
    // Slots that no later step reads, and that may hold a share of a buffer.
    std::vector<SlotId> releases;
  };

  struct Slot {
    // The slot whose memory this one is a view of, or else itself.
    SlotId root = kNoSlot;
    // For a root, the last step that reads it or a view of it.
    size_t last_use = 0;
    // Otherwise a step's output comes from the pool, to outlive its segment.
    bool in_arena = false;
    // It stays from run to run: a constant, or the result of an early step.
    bool persistent = false;
    // A change of its contents, and not only of its shape, calls for new plans.
    bool value_dependent = false;
    // A step other than a transfer reads it. Otherwise an input may stay on
    // whichever side it is given.
    bool read_in_place = false;
  };

  struct Segment {
    size_t begin = 0;
    size_t end = 0;
  };

  std::vector<Step> steps;
  std::vector<Slot> slots;
  std::vector<Segment> segments;
};

Schedule MakeSchedule(const Blueprint& blueprint);

// The root of an input that dies at the step `index` and that its first output
// may overwrite, provided that no other input is a view of the same memory.
SlotId FindReusable(const Blueprint& blueprint, const Schedule& schedule,
                    size_t index, Operands<const Value> inputs,
                    Operands<Value> outputs);

// Calls `visit` with each slot whose contents `step` or its bodies read.
void ForEachRead(const Blueprint::Step& step, FunctionRef<void(SlotId)> visit);

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_SCHEDULE_H_
