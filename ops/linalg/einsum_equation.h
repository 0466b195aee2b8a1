// Reads the equation of an Einsum.

#ifndef TENON_OPS_LINALG_EINSUM_EQUATION_H_
#define TENON_OPS_LINALG_EINSUM_EQUATION_H_

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/small_vector.h"
#include "runtime/base/status.h"
#include "runtime/dim.h"

namespace tenon::ops {

// Names an index of the summation: a letter, or one axis of the ellipsis.
using Label = size_t;
// One for each axis of a tensor.
using Labels = SmallVector<Label>;

struct EinsumEquation {
  // Fails unless the text is well formed and fits operands of these shapes.
  static Result<EinsumEquation> Parse(std::string_view text,
                                      std::span<const Dims> shapes);

  std::vector<Labels> inputs;
  Labels output;
  // By label, after broadcasting. That of an unused label is 1.
  Dims extents;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_LINALG_EINSUM_EQUATION_H_
