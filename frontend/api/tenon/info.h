// Descriptions of a model's values and of its graph.

#ifndef TENON_FRONTEND_API_TENON_INFO_H_
#define TENON_FRONTEND_API_TENON_INFO_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/value_type.h"  // IWYU pragma: export

namespace tenon {

// A number, a name or formula such as "batch" or "past+seq", or neither.
struct DimInfo {
  std::optional<int64_t> size;
  std::string name;
};

struct ValueInfo {
  std::string name;
  ValueType type;
  // Of the tensor, or of the tensors in a container. Absent if the rank is
  // open.
  std::optional<std::vector<DimInfo>> shape;
};

// Prints the type and shape, as in float32[batch,1,8,8].
void AppendTo(std::string& out, const ValueInfo& info);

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
