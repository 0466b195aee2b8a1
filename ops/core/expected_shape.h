// The check of an input whose whole shape follows from other inputs.

#ifndef TENON_OPS_CORE_EXPECTED_SHAPE_H_
#define TENON_OPS_CORE_EXPECTED_SHAPE_H_

#include <algorithm>
#include <string_view>

#include "runtime/dim.h"
#include "runtime/fact.h"
#include "runtime/status.h"

namespace tenon::ops {

// Passes an input that is absent.
inline Status ExpectShape(std::string_view name, const Fact* input,
                          const Dims& expected) {
  const auto agree = [](Dim a, Dim b) { return !Conflict(a, b); };
  if (input == nullptr || std::ranges::equal(input->dims(), expected, agree)) {
    return Ok();
  }
  return Invalid("input ", name, " must have shape ", expected, ", not ",
                 input->dims());
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_EXPECTED_SHAPE_H_
