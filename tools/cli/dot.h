// Draws a graph in Graphviz's language.

#ifndef TENON_TOOLS_CLI_DOT_H_
#define TENON_TOOLS_CLI_DOT_H_

#include <string>

#include "frontend/api/graph_info.h"

namespace tenon::cli {

// Edges show types and shapes, constants appear inside the nodes that use them,
// and a body is a cluster.
std::string ToDot(const GraphInfo& graph);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_DOT_H_
