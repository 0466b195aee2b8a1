// A Reshape whose target is computed from shapes. An extent that comes out as 0
// copies one of the input's, so inference cannot take the formula at its word,
// although nothing but an empty tensor can tell.

#ifndef TENON_FRONTEND_IR_COMPUTED_RESHAPE_H_
#define TENON_FRONTEND_IR_COMPUTED_RESHAPE_H_

#include "frontend/ir/graph.h"
#include "runtime/status.h"

namespace tenon::ir {

// Whether it is a Reshape of which `allowzero` would tell inference more, and
// change the result only for an empty input.
bool GainsByAllowZero(const Graph& graph, const Node& node);

// Infers a graph that is only to be described, as if each such Reshape had it.
Status InferAsIfNotEmpty(Graph& graph);

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_COMPUTED_RESHAPE_H_
