// The nodes of a model as its author wrote them, without its weights. A step
// that fails may stand for many of them, and this finds the one at fault.

#ifndef TENON_FRONTEND_IR_WRITTEN_GRAPH_H_
#define TENON_FRONTEND_IR_WRITTEN_GRAPH_H_

#include <cstddef>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "frontend/ir/graph.h"
#include "runtime/base/status.h"
#include "runtime/value.h"

namespace tenon::ir {

class WrittenGraph {
 public:
  WrittenGraph() = default;
  explicit WrittenGraph(const Graph& graph);

  // `failure` is that of a run for the outputs at these positions. Returns the
  // error of the first node whose inputs do not fit, or else `failure`.
  Status Explain(const Status& failure, std::span<const tenon::Value> arguments,
                 std::span<const size_t> outputs) const;

 private:
  std::vector<const Node*> NodesBehind(std::span<const size_t> outputs) const;

  Limits limits_;
  size_t value_count_ = 0;
  // Of the values that none of `nodes_` computes.
  std::vector<std::pair<ValueId, Fact>> given_;
  std::deque<Node> nodes_;
  std::vector<ValueId> inputs_;
  std::vector<ValueId> outputs_;
};

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_WRITTEN_GRAPH_H_
