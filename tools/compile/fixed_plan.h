// Shape inference and memory planning ahead of time, for a model whose shapes
// all follow from its signature.

#ifndef TENON_TOOLS_COMPILE_FIXED_PLAN_H_
#define TENON_TOOLS_COMPILE_FIXED_PLAN_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "runtime/compiled/program_tables.h"
#include "runtime/executor/blueprint.h"
#include "runtime/executor/signature.h"

namespace tenon::compile {

struct FixedPlan {
  struct Slot {
    Value blank;  // With its type and shape.
    // The plan does not place constants.
    printed::Place place = printed::Place::kOpen;
    size_t offset = 0;
  };

  std::vector<Slot> slots;
  // A view needs no step, and nor does one whose outputs are all empty.
  std::vector<bool> step_runs;
  size_t arena_bytes = 0;
};

// Nothing if the program needs the executor: for an open dimension, a shape
// that depends on data, a body, a container, a string or a device, or to copy
// an output that is an input, a constant or another output. Nor is there a plan
// if the shapes do not fit, which the executor then reports. A `batch` fixes
// each open first dimension.
std::optional<FixedPlan> PlanAhead(const Blueprint& blueprint,
                                   const Signature& signature,
                                   std::optional<int64_t> batch = {});

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_FIXED_PLAN_H_
