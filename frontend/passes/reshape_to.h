// Emits a Reshape to a shape whose extents may be formulas.

#ifndef TENON_FRONTEND_PASSES_RESHAPE_TO_H_
#define TENON_FRONTEND_PASSES_RESHAPE_TO_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

// `dims` is known to hold as many elements as `value`. Formulas are read from
// the shape of `value`, or from `extents`, an optional vector of int64. Returns
// kNoValue if one is in neither.
ValueId ReshapeTo(const ir::Graph& graph, Rewriter& rewriter, ValueId value,
                  const Dims& dims, ValueId extents = kNoValue);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_RESHAPE_TO_H_
