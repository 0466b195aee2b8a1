// Turns a graph into the blueprint of a program: picks each node's kernel and
// place, and adds the copies between the host and the device.

#ifndef TENON_FRONTEND_LOWER_LOWER_H_
#define TENON_FRONTEND_LOWER_LOWER_H_

#include <string>
#include <vector>
#include "frontend/ir/graph.h"
#include "frontend/ir/target.h"
#include "runtime/base/status.h"
#include "runtime/executor/blueprint.h"

namespace tenon::lower {

// The graph has been expanded and its narrow floats widened. All the nodes that
// lack a kernel are listed in one error, unless the target lets them fall back
// to the host. Then `warnings` lists them.
Result<Blueprint> Lower(const ir::Graph& graph, const ir::Target& target,
                        std::vector<std::string>* warnings = nullptr);

}  // namespace tenon::lower

#endif  // TENON_FRONTEND_LOWER_LOWER_H_
