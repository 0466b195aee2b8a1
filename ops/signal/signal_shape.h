// The sizes of signals and spectra, and the inputs that state them.

#ifndef TENON_OPS_SIGNAL_SIGNAL_SHAPE_H_
#define TENON_OPS_SIGNAL_SIGNAL_SHAPE_H_

#include <cstdint>
#include <string_view>

#include "ops/core/one_element.h"
#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/fact.h"

namespace tenon::ops {

inline constexpr int64_t kDefaultDftAxis = -2;

// The bins of a real signal's spectrum that are not mirror images of others.
inline Dim OneSidedBins(Dim length) { return FloorDivide(length, 2) + 1; }

// The value of an input that must be one integer, as well as it is known.
inline Result<Dim> StatedInteger(std::string_view name, const Fact& input,
                                 int64_t least = INT64_MIN) {
  TENON_TRY(CheckOneElement(name, &input));
  const Dim value = OnlyInteger(input);
  if (value.is_number() && value.number() < least) {
    return Invalid("input ", name, " must be at least ", least, ", not ",
                   value);
  }
  return value;
}

inline Status CheckParts(Dim parts) {
  if (!Conflict(parts, 1) || !Conflict(parts, 2)) return Ok();
  return Invalid("the last axis must have extent 1 (real) or 2 (complex), not ",
                 parts);
}

}  // namespace tenon::ops

#endif  // TENON_OPS_SIGNAL_SIGNAL_SHAPE_H_
