// A Reshape whose target is computed from shapes. An extent that comes out as 0
// copies one of the input's, so inference cannot take the formula at its word,
// although nothing but an empty tensor can tell.

#ifndef TENON_FRONTEND_IR_COMPUTED_RESHAPE_H_
#define TENON_FRONTEND_IR_COMPUTED_RESHAPE_H_

#include <cstddef>

#include "frontend/ir/graph.h"
#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/fact.h"

namespace tenon::ir {

// Whether the result of a Reshape has `extent` on `axis`, at least in the runs
// in which `extent` is not 0. The rank of `result` is known, and over `axis`.
bool HasExtentUnlessZero(const Fact& target, const Fact& result, size_t axis,
                         Dim extent);

// Infers a graph that is only to be described, as if no such extent were 0.
Status InferAsIfNotEmpty(Graph& graph);

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_COMPUTED_RESHAPE_H_
