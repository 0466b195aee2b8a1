// A shape that arrives as the contents of an input.

#ifndef TENON_OPS_TENSOR_STATED_SHAPE_H_
#define TENON_OPS_TENSOR_STATED_SHAPE_H_

#include <optional>

#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/fact.h"

namespace tenon::ops {

// Nothing if even its length is unknown.
inline Result<std::optional<Dims>> StatedShape(const Fact& input) {
  std::optional<Dims> shape = input.Integers();
  for (const Dim extent : shape.value_or(Dims())) {
    if (IsNegative(extent)) {
      return Invalid("shape ", *shape, " has a negative extent");
    }
  }
  return shape;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_STATED_SHAPE_H_
