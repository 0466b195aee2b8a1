#include "frontend/onnx/model_size.h"

#include <map>
#include <memory>
#include <span>
#include "frontend/onnx/operator_census.h"

namespace tenon::onnx {
namespace {

class NodeCounter {
 public:
  NodeCounter(const Model& model, const Limits& limits)
      : model_(model), limits_(limits) {}

  Result<int64_t> Count(std::span<const Node> nodes, int64_t depth) {
    TENON_TRY(CheckNesting(depth, limits_));
    int64_t count = 0;
    for (const Node& node : nodes) {
      const Function* function = CalledFunction(model_, node);
      TENON_ASSIGN(const int64_t inner, function != nullptr
                                            ? CountCall(*function, depth + 1)
                                            : CountBodies(node, depth + 1));
      count += 1 + inner;
      TENON_TRY(CheckNodeCount(count, limits_));
    }
    return count;
  }

 private:
  Result<int64_t> CountCall(const Function& function, int64_t depth) {
    if (!counted_.contains(&function)) {
      TENON_ASSIGN(counted_[&function], Count(function.nodes, depth));
    }
    return counted_[&function];
  }

  Result<int64_t> CountBodies(const Node& node, int64_t depth) {
    int64_t count = 0;
    for (const Graph* body : node.bodies()) {
      TENON_ASSIGN(const int64_t nodes, Count(body->nodes, depth));
      count += nodes;
    }
    return count;
  }

  const Model& model_;
  const Limits& limits_;
  std::map<const Function*, int64_t> counted_;
};

}  // namespace

Status CheckModelSize(const Model& model, const Limits& limits) {
  return NodeCounter(model, limits).Count(model.graph.nodes, 0).status();
}

Status CheckNodeCount(int64_t nodes, const Limits& limits) {
  if (nodes <= limits.nodes) return Ok();
  return PastLimit(StatusCode::kInvalid, "the model has too many nodes",
                   "nodes", limits.nodes);
}

Status CheckNesting(int64_t depth, const Limits& limits) {
  if (depth <= limits.nesting) return Ok();
  return PastLimit(StatusCode::kInvalid,
                   "subgraphs and function calls nest too deeply", "nesting",
                   limits.nesting);
}

}  // namespace tenon::onnx
