// A graph as plain data to print, in which every value has a name of its own.

#ifndef TENON_TOOLS_CLI_GRAPH_LISTING_H_
#define TENON_TOOLS_CLI_GRAPH_LISTING_H_

#include <string>
#include <vector>

#include "frontend/ir/graph.h"
#include "tenon/tenon.h"

namespace tenon::cli {

struct GraphListing;

struct ListedNode {
  std::string name;
  std::string op;          // As in "Conv" or "tenon.Linear".
  std::string attributes;  // As in "{axis=1}", or empty.
  // An operand that is left out has no name.
  std::vector<std::string> inputs;
  std::vector<ValueInfo> outputs;
  std::vector<GraphListing> bodies;
};

struct GraphListing {
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> constants;
  std::vector<ListedNode> nodes;
  std::vector<std::string> outputs;
};

GraphListing ListGraph(const ir::Graph& graph);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_GRAPH_LISTING_H_
