// Conditions, counts and positions: operands that are one number. Exporters
// write them as scalars and as vectors of one alike.

#ifndef TENON_OPS_CONTROL_SINGLE_ELEMENT_H_
#define TENON_OPS_CONTROL_SINGLE_ELEMENT_H_

#include <algorithm>
#include <string_view>

#include "runtime/fact.h"
#include "runtime/status.h"

namespace tenon::ops {

// Passes what is absent or unranked.
inline Status CheckSingleElement(std::string_view name, const Fact* fact) {
  if (fact == nullptr || !fact->shape ||
      std::ranges::none_of(fact->dims(),
                           [](Dim dim) { return Conflict(dim, 1); })) {
    return Ok();
  }
  return Invalid(name, " must hold one element, but its shape is ",
                 fact->dims());
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTROL_SINGLE_ELEMENT_H_
