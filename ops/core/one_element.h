// Inputs that hold a single number, which exporters write as a scalar or as a
// vector of one.

#ifndef TENON_OPS_CORE_ONE_ELEMENT_H_
#define TENON_OPS_CORE_ONE_ELEMENT_H_

#include <algorithm>
#include <optional>
#include <string_view>

#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/fact.h"

namespace tenon::ops {

// Passes what is absent or unranked.
inline Status CheckOneElement(std::string_view name, const Fact* input) {
  const auto is_not_one = [](Dim dim) { return Conflict(dim, 1); };
  if (input != nullptr && input->shape &&
      std::ranges::any_of(input->dims(), is_not_one)) {
    return Invalid("input ", name, " must have one element, but its shape is ",
                   input->dims());
  }
  return Ok();
}

// The element of an integer input that has passed CheckOneElement.
inline Dim OnlyInteger(const Fact& input) {
  const std::optional<Dims> elements = input.Integers();
  return elements ? (*elements)[0] : Dim::Unknown();
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_ONE_ELEMENT_H_
