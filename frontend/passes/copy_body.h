// Copies the nodes of a body, with their own bodies.

#ifndef TENON_FRONTEND_PASSES_COPY_BODY_H_
#define TENON_FRONTEND_PASSES_COPY_BODY_H_

#include <memory>

#include "frontend/passes/pass.h"

namespace tenon::passes {

std::unique_ptr<ir::Graph> CopyOfBody(const ir::Graph& body);

// Copies a body that has no inputs into the graph around it, just before a
// node. Returns the values that stand for its outputs.
ValueIds CopyBodyInto(const ir::Subgraph& body, ir::Graph& graph,
                      ir::NodeId before);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_COPY_BODY_H_
