// Follows the symbolic elements of small integer and bool tensors through
// elementwise operators. A truth value is 1, 0 or unknown.

#ifndef TENON_OPS_MATH_SYMBOLIC_ARITHMETIC_H_
#define TENON_OPS_MATH_SYMBOLIC_ARITHMETIC_H_

#include <optional>

#include "runtime/base/function_ref.h"
#include "runtime/dim.h"
#include "runtime/relation.h"

namespace tenon::ops {

// The elements of the output, each `function` of one element from every input.
// Nothing unless each input has either one element or as many as the output.
std::optional<Dims> MapElements(const Inference& node,
                                FunctionRef<Dim(const Dims&)> function);

// The same, for an operator that combines its inputs two at a time.
std::optional<Dims> CombineElements(const Inference& node,
                                    Dim (*combine)(Dim, Dim));

Dim IsLess(Dim a, Dim b);
Dim IsEqual(Dim a, Dim b);
inline Dim Opposite(Dim truth) { return 1 - truth; }

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_SYMBOLIC_ARITHMETIC_H_
