// Breaks an Einsum into steps on dense arrays, each of which a CPU primitive
// can take. Operands are multiplied a pair at a time, smallest result first,
// and a label is summed away as soon as nothing else needs it.

#ifndef TENON_OPS_LINALG_CONTRACTION_H_
#define TENON_OPS_LINALG_CONTRACTION_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "ops/cpu/copy/strided_copy.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/cpu/reduce/reduction.h"
#include "ops/linalg/einsum_equation.h"
#include "runtime/element_type.h"
#include "runtime/shape.h"
#include "runtime/status.h"

namespace tenon::ops {

// Arrays are numbered: first the operands, then the result of each step.
struct ContractionStep {
  // Multiplies element by element. The nest has the strides of `a` and `b`.
  struct Multiplication {
    cpu::LoopNest nest;
  };
  using Action = std::variant<cpu::StridedCopy, cpu::Transposition,
                              cpu::Reduction, Multiplication, GemmShape>;

  Action action;
  size_t a;
  size_t b;      // The same as `a` for an action on one array.
  int64_t size;  // The elements of the result.
};

// The result of the last step is the output. No operand is empty.
Result<std::vector<ContractionStep>> PlanContraction(
    const EinsumEquation& equation, std::span<const Shape> shapes,
    ElementType type);

}  // namespace tenon::ops

#endif  // TENON_OPS_LINALG_CONTRACTION_H_
