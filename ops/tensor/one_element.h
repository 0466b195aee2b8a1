// Inputs that hold a single number, which exporters write as a scalar or as a
// vector of one.

#ifndef TENON_OPS_TENSOR_ONE_ELEMENT_H_
#define TENON_OPS_TENSOR_ONE_ELEMENT_H_

#include <optional>
#include <string_view>

#include "runtime/dim.h"
#include "runtime/fact.h"
#include "runtime/status.h"

namespace tenon::ops {

// Passes what is absent or unranked.
inline Status CheckOneElement(std::string_view name, const Fact* input) {
  if (input != nullptr && input->shape && Conflict(Product(input->dims()), 1)) {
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

#endif  // TENON_OPS_TENSOR_ONE_ELEMENT_H_
