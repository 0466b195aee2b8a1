// Follows the symbolic elements of small integer tensors through arithmetic.

#ifndef TENON_OPS_MATH_SYMBOLIC_ARITHMETIC_H_
#define TENON_OPS_MATH_SYMBOLIC_ARITHMETIC_H_

#include <optional>

#include "runtime/dim.h"
#include "runtime/relation.h"

namespace tenon::ops {

// The elements of a binary operator's output, or nothing unless its type is
// int32 or int64 and each input has either one element or as many as the
// output.
std::optional<Dims> CombineElements(const Inference& node,
                                    Dim (*combine)(Dim, Dim));

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_SYMBOLIC_ARITHMETIC_H_
