// Turns the nodes of one graph, subgraph or function call into nodes of the IR:
// resolves their names, checks them, and upgrades them.

#ifndef TENON_FRONTEND_ONNX_SCOPE_H_
#define TENON_FRONTEND_ONNX_SCOPE_H_

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontend/ir/graph.h"
#include "frontend/onnx/model.h"
#include "ops/core/op_table.h"
#include "ops/core/rewriter.h"
#include "runtime/base/limits.h"
#include "runtime/base/status.h"

namespace tenon::onnx {

class Scope {
 public:
  // What all the scopes of a model have in common.
  struct Shared {
    const Model& model;
    const OpTable& table;  // It has all of the model's operators.
    const Limits& limits;
    // So far.
    int64_t nodes = 0;
    int64_t copied_bytes = 0;
  };

  // The scope of the main graph.
  Scope(Shared& shared, ir::Graph& graph);

  Status Define(const std::string& name, ValueId value);
  // A body captures what it reads from further out.
  Result<ValueId> Lookup(const std::string& name);

  Status AddNodes(std::span<const Node> nodes);

 private:
  // The attributes of a function call, by the function's names for them.
  using Arguments = std::map<std::string_view, const Attribute*>;

  Result<Scope> Nested(ir::Graph& graph) const;
  const Attribute* Resolve(const Attribute& attribute) const;
  Status CountCopy(const Node& node);
  Status CountCopy(size_t bytes);
  Status CountName(const std::string& name);
  Result<ValueIds> LookupInputs(const Node& node);

  Result<ValueIds> AddOperator(const Node& node);
  Result<Draft> MakeDraft(const Node& node, const OpDef& def, int64_t opset,
                          std::vector<const Graph*>& bodies);
  Result<ValueIds> InlineCall(const Node& node, const Function& function);
  Result<ir::Subgraph> ImportBody(const Graph& body,
                                  std::span<const Fact> inputs);

  Shared& shared_;
  ir::Graph& graph_;
  const Opsets* opsets_;
  Arguments arguments_;
  std::string prefix_;  // Of labels, for what is inlined from a function.
  int depth_ = 0;
  std::unordered_map<std::string, ValueId> values_;

  // For a body: the scope around it, and the values that it has captured there.
  Scope* outer_ = nullptr;
  std::vector<ValueId> captured_;
  std::unordered_map<std::string, ValueId> captures_;
};

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_SCOPE_H_
