// Emits a Reshape to a shape whose extents may be formulas, and the arithmetic
// for those.

#ifndef TENON_FRONTEND_PASSES_RESHAPE_TO_H_
#define TENON_FRONTEND_PASSES_RESHAPE_TO_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

// Whether each is a number, or a number times an extent of `value`.
bool FollowFromShape(const Dims& dims, const Fact& value);

// A vector of int64. Formulas are read from the shape of `value`, or from
// `listed`, an optional vector of int64. Returns kNoValue if one is in neither.
ValueId EmitExtents(Rewriter& rewriter, const Dims& dims, ValueId value,
                    ValueId listed = kNoValue);

// `dims` is known to hold as many elements as `value`. Returns kNoValue unless
// a constant or EmitExtents can state them.
ValueId ReshapeTo(const ir::Graph& graph, Rewriter& rewriter, ValueId value,
                  const Dims& dims, ValueId listed = kNoValue);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_RESHAPE_TO_H_
