// A graph as the plain data that users see, in which every value has a name of
// its own.

#ifndef TENON_FRONTEND_API_GRAPH_INFO_H_
#define TENON_FRONTEND_API_GRAPH_INFO_H_

#include "frontend/ir/graph.h"
#include "tenon/info.h"

namespace tenon {

GraphInfo DescribeGraph(const ir::Graph& graph);

}  // namespace tenon

#endif  // TENON_FRONTEND_API_GRAPH_INFO_H_
