// Breaks an Einsum into steps on dense arrays, each of which a primitive of any
// backend can take. Operands are multiplied a pair at a time, smallest result
// first, and a label is summed away as soon as nothing else needs it.

#ifndef TENON_OPS_LINALG_CONTRACTION_H_
#define TENON_OPS_LINALG_CONTRACTION_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "ops/shared/gemm_shape.h"
#include "runtime/base/shape.h"
#include "runtime/base/status.h"
#include "runtime/element_type.h"

namespace tenon::ops {

// Arrays are numbered: first the operands, then the result of each step.
struct ContractionStep {
  struct Copy {
    Shape shape;
    Shape source_strides;
  };
  struct Transposition {
    Shape shape;
    Shape permutation;
  };
  struct Sum {
    Shape shape;
    Shape axes;
  };
  // Element by element. The shape is the result's.
  struct Multiplication {
    Shape shape;
    Shape a_strides;
    Shape b_strides;
  };
  using Action =
      std::variant<Copy, Transposition, Sum, Multiplication, GemmShape>;

  Action action;
  size_t a;
  size_t b;      // The same as `a` for an action on one array.
  int64_t size;  // The elements of the result.
};

// The result of the last step is the output. There are no steps if an operand
// is empty, so that every sum is zero.
Result<std::vector<ContractionStep>> PlanContraction(
    std::string_view equation, std::span<const Shape> shapes, ElementType type);

}  // namespace tenon::ops

#endif  // TENON_OPS_LINALG_CONTRACTION_H_
