// Checks of a whole shape against another.

#ifndef TENON_OPS_CORE_EXPECTED_SHAPE_H_
#define TENON_OPS_CORE_EXPECTED_SHAPE_H_

#include <algorithm>
#include <span>
#include <string_view>

#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/fact.h"

namespace tenon::ops {

inline bool MayBeEqual(std::span<const Dim> a, std::span<const Dim> b) {
  return std::ranges::equal(a, b, [](Dim x, Dim y) { return !Conflict(x, y); });
}

// Passes an input that is absent.
inline Status ExpectShape(std::string_view name, const Fact* input,
                          const Dims& expected) {
  if (input == nullptr || MayBeEqual(input->dims(), expected)) return Ok();
  return Invalid("input ", name, " must have shape ", expected, ", not ",
                 input->dims());
}

// Also passes one of unknown rank.
inline Status ExpectShapeIfKnown(std::string_view name, const Fact* input,
                                 const Dims& expected) {
  if (input == nullptr || !input->shape) return Ok();
  return ExpectShape(name, input, expected);
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_EXPECTED_SHAPE_H_
