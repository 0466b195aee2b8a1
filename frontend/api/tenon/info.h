// Descriptions of a model's values and of its graph.

#ifndef TENON_FRONTEND_API_TENON_INFO_H_
#define TENON_FRONTEND_API_TENON_INFO_H_

#include <string>
#include <vector>

#include "runtime/value_info.h"  // IWYU pragma: export
#include "runtime/value_type.h"  // IWYU pragma: export

namespace tenon {

struct GraphInfo;

struct NodeInfo {
  std::string name;
  std::string op;          // As in "Conv" or "tenon.Linear".
  std::string attributes;  // For people to read, as in "{axis=1}", or empty.
  // An operand that is left out has no name.
  std::vector<std::string> inputs;
  std::vector<ValueInfo> outputs;
  std::vector<GraphInfo> bodies;
};

// Every value has a name of its own, also across bodies.
struct GraphInfo {
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> constants;
  std::vector<NodeInfo> nodes;  // In an order in which they can run.
  std::vector<ValueInfo> outputs;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_TENON_INFO_H_
