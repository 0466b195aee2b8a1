// A model's computation. Each value exists once, with at most one producer and
// a list of its users. Names are only labels. Every node is in the newest form
// of its operator, and nodes are kept in an order in which they can run.

#ifndef TENON_FRONTEND_IR_GRAPH_H_
#define TENON_FRONTEND_IR_GRAPH_H_

#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <memory_resource>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frontend/ir/symbols.h"
#include "ops/core/op.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/limits.h"
#include "runtime/fact.h"

namespace tenon::ir {

class Graph;

enum class NodeId : int32_t {};

struct Value {
  // Known at load and computed by no node.
  bool is_constant() const { return !producer && fact.constant; }

  std::string name;
  Fact fact;
  std::optional<NodeId> producer;
  // One entry for each use as an input or a capture.
  std::multiset<NodeId> users;
  bool is_output = false;
};

// The node of the file that a node came from, for messages.
struct Origin {
  std::string name;
  std::string op_type;
  int64_t opset = 0;
};

// Prints as: node "enc/add_3" (Add, opset 13)
void AppendTo(std::string& out, const Origin& origin);

struct Subgraph {
  std::unique_ptr<Graph> graph;
  // The outer value for each of graph->captures().
  std::vector<ValueId> captures;
};

struct Node {
  // kNoValue if it is left out.
  ValueId input(size_t position) const {
    return position < inputs.size() ? inputs[position] : kNoValue;
  }

  Origin origin;
  Op op;
  ValueIds inputs;
  ValueIds outputs;
  std::vector<Subgraph> bodies;
};

class Graph {
 public:
  explicit Graph(std::shared_ptr<SymbolTable> symbols,
                 const Limits& limits = {}, bool is_body = false);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  const std::shared_ptr<SymbolTable>& symbols() const { return symbols_; }
  const Limits& limits() const { return limits_; }
  bool is_body() const { return is_body_; }
  // An empty one, with this graph's symbols and limits.
  std::unique_ptr<Graph> NewBody() const;

  // Whether a node of this body refused its inputs' shapes when it was last
  // inferred. Every run of the body then fails, if there is one.
  bool has_shape_error() const { return has_shape_error_; }
  void set_has_shape_error(bool has_shape_error) {
    has_shape_error_ = has_shape_error;
  }

  const std::vector<ValueId>& inputs() const { return inputs_; }
  // What a body reads of the graphs around it.
  const std::vector<ValueId>& captures() const { return captures_; }
  const std::vector<ValueId>& outputs() const { return outputs_; }
  // A copy, so that a pass can change the graph as it goes. See Has.
  std::vector<NodeId> nodes() const { return {order_.begin(), order_.end()}; }
  const std::set<NodeId>& nodes_with_bodies() const {
    return nodes_with_bodies_;
  }
  size_t value_count() const { return values_.size(); }
  // The id that the next node will get. Ids rise by one.
  NodeId next_node() const { return static_cast<NodeId>(nodes_.size()); }

  // Those that are left of the nodes added since next_node() was `first`.
  std::vector<NodeId> NodesFrom(NodeId first) const;

  // References stay valid until what they refer to is erased.
  const Value& value(ValueId id) const { return values_[Index(id)]; }
  const Fact& fact(ValueId id) const { return value(id).fact; }
  const Node& node(NodeId id) const { return *nodes_[Index(id)].node; }
  bool Has(NodeId id) const { return nodes_[Index(id)].node.has_value(); }
  // Null if the value is left out, or no node computes it.
  const Node* producer(ValueId id) const;

  ValueId AddValue(Fact fact, std::string name = "");
  ValueId AddInput(Fact fact, std::string name);
  ValueId AddCapture(Fact fact, std::string name);
  void AddOutput(ValueId id);
  // Its outputs are values that have no producer yet. By default it goes last.
  NodeId AddNode(Node node, std::optional<NodeId> before = std::nullopt);

  void SetFact(ValueId id, Fact fact);
  void NameIfUnnamed(ValueId id, const std::string& name);

  // Makes all that use `from`, the graph's outputs too, use `to`.
  void ReplaceUses(ValueId from, ValueId to);

  // Erases the node if none of its outputs is used, then in turn whatever only
  // it used, constants included.
  void EraseIfUnused(NodeId id);
  // Forgets the captures that a node's bodies do not read, or know as
  // constants.
  void PruneCaptures(NodeId id);

 private:
  struct Entry {
    std::optional<Node> node;
    std::pmr::list<NodeId>::iterator position;
  };

  template <typename Id>
  static size_t Index(Id id) {
    return static_cast<size_t>(id);
  }

  bool IsUsed(ValueId id) const;
  void DropUse(ValueId id, NodeId user);

  std::shared_ptr<SymbolTable> symbols_;
  Limits limits_;
  bool is_body_;
  bool has_shape_error_ = false;
  // Each of these lies apart from the rest of the heap, so that a pass over a
  // graph that outgrows the cache reads memory in order.
  std::pmr::monotonic_buffer_resource value_memory_, node_memory_,
      order_memory_;
  std::pmr::deque<Value> values_{&value_memory_};
  std::pmr::deque<Entry> nodes_{&node_memory_};
  std::pmr::list<NodeId> order_{&order_memory_};
  std::set<NodeId> nodes_with_bodies_;
  std::vector<ValueId> inputs_;
  std::vector<ValueId> captures_;
  std::vector<ValueId> outputs_;
};

// Calls `visit` with each of a node's inputs that is present, and each capture.
void ForEachUse(const Node& node, FunctionRef<void(ValueId)> visit);

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_GRAPH_H_
