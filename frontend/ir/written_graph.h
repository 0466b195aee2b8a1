// The nodes of a model as its author wrote them, without its weights. A step
// that fails may stand for many of them, and this finds the one at fault.

#ifndef TENON_FRONTEND_IR_WRITTEN_GRAPH_H_
#define TENON_FRONTEND_IR_WRITTEN_GRAPH_H_

#include <cstddef>
#include <list>
#include <span>
#include <string_view>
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
  WrittenGraph(WrittenGraph&&) = default;
  WrittenGraph& operator=(WrittenGraph&&) = default;

  // `failure` is that of the shapes in a run for the outputs at these
  // positions. Returns the error of the first node whose inputs do not fit, or
  // else `failure`.
  Status Explain(const Status& failure, std::span<const tenon::Value> arguments,
                 std::span<const size_t> outputs) const;

 private:
  // Stores it in a weight cache.
  friend struct WrittenGraphFormat;

  using Facts = std::vector<std::pair<ValueId, Fact>>;

  struct WrittenNode {
    Node node;  // Without its bodies.
    std::vector<WrittenGraph> bodies;
    std::vector<std::vector<ValueId>> captures;  // For each body.
  };

  std::vector<const WrittenNode*> NodesBehind(
      std::span<const ValueId> outputs) const;
  // `message` is what is left of the failure's, after the nodes around this
  // graph.
  Status Blame(std::string_view message, const Facts& known,
               std::span<const ValueId> outputs) const;
  static Status BlameBodies(std::string_view message,
                            const WrittenNode& written, const Graph& outer);

  Limits limits_;
  size_t value_count_ = 0;
  Facts given_;  // Of the values that are not inferred again.
  std::list<WrittenNode> nodes_;
  std::vector<ValueId> inputs_;
  std::vector<ValueId> captures_;
  std::vector<ValueId> outputs_;
};

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_WRITTEN_GRAPH_H_
