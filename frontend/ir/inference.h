// Applies operators' relations to a graph.

#ifndef TENON_FRONTEND_IR_INFERENCE_H_
#define TENON_FRONTEND_IR_INFERENCE_H_

#include <span>
#include <vector>

#include "frontend/ir/graph.h"
#include "runtime/base/status.h"
#include "runtime/relation.h"

namespace tenon::ir {

// Sets the facts of a node's outputs from those of its inputs.
//
// A body may never run, and exporters do guard a branch that suits only some
// shapes with an If. So in a body, a shape that does not fit is no error until
// it is met at run time.
Status InferNode(Graph& graph, const Node& node, BodyRelation infer_body);
// `depth` counts the bodies that this inference has gone into.
Status InferNode(Graph& graph, const Node& node, int depth = 0);

// Infers a body under the given facts of its inputs, whose types stay as they
// are, and returns the facts of its outputs.
Result<std::vector<Fact>> InferBody(const Graph& outer, const Subgraph& body,
                                    std::span<const Fact> inputs,
                                    int depth = 1);

std::vector<Fact> OutputFacts(const Graph& graph);

// An error if the known extents are negative, or too large for any tensor.
Status CheckSize(const Fact& fact);

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_INFERENCE_H_
