// What the expansions of Sum and Mean share. As Add nodes they work in place,
// and fuse with the operators before them.

#ifndef TENON_OPS_MATH_WIDE_SUM_H_
#define TENON_OPS_MATH_WIDE_SUM_H_

#include "ops/core/operands.h"
#include "ops/core/rewriter.h"

namespace tenon::ops {

// A narrow float as float32, and any other value as it is.
ValueId Widened(ValueId value, Rewriter& rewriter);

// The sum of floats of one type. That of 16-bit floats is a float32, so that no
// partial sum rounds or overflows.
ValueId WideSum(Variadic<const ValueId, const ValueId> terms,
                Rewriter& rewriter);

// `value`, cast if its type differs from that of `model`.
ValueId WithTypeOf(ValueId model, ValueId value, Rewriter& rewriter);

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_WIDE_SUM_H_
