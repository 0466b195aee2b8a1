// An ONNX model as its file states it: values go by name, nodes are in the
// file's order, and nothing has been checked against any operator.

#ifndef TENON_FRONTEND_ONNX_MODEL_H_
#define TENON_FRONTEND_ONNX_MODEL_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "runtime/tensor.h"
#include "runtime/value_type.h"

namespace tenon::onnx {

struct Graph;

// Unstated, a number, or a name.
using Dimension = std::variant<std::monostate, int64_t, std::string>;

struct ValueInfo {
  std::string name;
  ValueType type;  // Not known() if the file leaves it out.
  // Of the tensor, or of the tensors that a container holds.
  std::optional<std::vector<Dimension>> shape;
};

// In a function's body, stands for an attribute of the calling node.
struct AttributeReference {
  std::string name;
};

struct Attribute {
  std::string name;
  std::variant<int64_t, float, std::string, Tensor, ValueType,
               std::vector<int64_t>, std::vector<float>,
               std::vector<std::string>, std::shared_ptr<const Graph>,
               AttributeReference>
      value;
};

struct Node {
  std::vector<const Graph*> bodies() const {
    std::vector<const Graph*> graphs;
    for (const Attribute& attribute : attributes) {
      if (const auto* body =
              std::get_if<std::shared_ptr<const Graph>>(&attribute.value))
        graphs.push_back(body->get());
    }
    return graphs;
  }

  std::string name;
  std::string domain;  // "ai.onnx" is read as "".
  std::string op_type;
  std::string overload;
  std::vector<std::string> inputs;  // An empty name skips an operand.
  std::vector<std::string> outputs;
  std::vector<Attribute> attributes;
};

struct Initializer {
  std::string name;
  Tensor tensor;
};

struct Graph {
  std::string name;
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> outputs;
  std::vector<Initializer> initializers;  // Sparse ones are made dense.
  std::vector<Node> nodes;
};

// The version of each domain.
using Opsets = std::map<std::string, int64_t, std::less<>>;

struct Function {
  auto key() const { return std::tie(domain, name, overload); }

  std::string domain;
  std::string name;
  std::string overload;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<Attribute> defaults;
  std::vector<Node> nodes;
  Opsets opsets;
};

struct Metadata {
  std::string producer_name;
  std::string producer_version;
  std::string domain;
  std::string description;
  std::string graph_name;
  std::string graph_description;
  int64_t model_version = 0;
  std::map<std::string, std::string> properties;
};

struct Model {
  int64_t ir_version = 0;
  Opsets opsets;
  Metadata metadata;
  Graph graph;
  std::vector<Function> functions;  // Sorted by key.
};

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_MODEL_H_
