#include "frontend/api/graph_info.h"

#include <map>
#include <set>
#include <utility>

#include "runtime/base/text.h"
#include "runtime/fact.h"

namespace tenon {
namespace {

ValueInfo Describe(const std::string& name, const Fact& fact) {
  ValueInfo info{name, fact.type};
  if (!fact.shape) return info;
  info.shape.emplace();
  for (const Dim dim : fact.dims()) {
    DimInfo& described = info.shape->emplace_back();
    if (dim.is_number()) {
      described.size = dim.number();
    } else if (!dim.is_unknown()) {
      described.name = StrCat(dim);
    }
  }
  return info;
}

class Lister {
 public:
  // `taken` holds the names in use, in this graph and all others.
  Lister(const ir::Graph& graph, std::set<std::string>& taken)
      : graph_(graph), taken_(taken) {}

  GraphInfo List(const std::vector<std::string>& captures) && {
    for (size_t i = 0; i < captures.size(); ++i) {
      names_[graph_.captures()[i]] = captures[i];
    }
    for (const ValueId id : graph_.inputs()) {
      info_.inputs.push_back(Define(id));
    }
    for (const ir::NodeId id : graph_.nodes()) {
      info_.nodes.push_back(ListNode(graph_.node(id)));
    }
    for (const ValueId id : graph_.outputs()) {
      info_.outputs.push_back(Describe(Use(id), graph_.fact(id)));
    }
    return std::move(info_);
  }

 private:
  ValueInfo Define(ValueId id) {
    if (id == kNoValue) return {};
    const ir::Value& value = graph_.value(id);
    std::string name = value.name;
    while (name.empty() || !taken_.insert(name).second) {
      name = StrCat(name, "%", taken_.size());
    }
    return Describe(names_[id] = name, value.fact);
  }

  // A value that nothing has defined before its use is a constant.
  std::string Use(ValueId id) {
    if (id == kNoValue) return "";
    if (!names_.contains(id)) info_.constants.push_back(Define(id));
    return names_[id];
  }

  NodeInfo ListNode(const ir::Node& node) {
    NodeInfo listed{node.origin.name, StrCat(node.op.def())};
    const Attributes attributes = node.op.attributes();
    if (!attributes.entries().empty()) listed.attributes = StrCat(attributes);
    for (const ValueId id : node.inputs) listed.inputs.push_back(Use(id));
    for (const ValueId id : node.outputs) listed.outputs.push_back(Define(id));
    for (const ir::Subgraph& body : node.bodies) {
      std::vector<std::string> captures;
      captures.reserve(body.captures.size());
      for (const ValueId id : body.captures) captures.push_back(Use(id));
      listed.bodies.push_back(Lister(*body.graph, taken_).List(captures));
    }
    return listed;
  }

  const ir::Graph& graph_;
  std::set<std::string>& taken_;
  std::map<ValueId, std::string> names_;
  GraphInfo info_;
};

}  // namespace

GraphInfo DescribeGraph(const ir::Graph& graph) {
  std::set<std::string> taken;
  return Lister(graph, taken).List({});
}

}  // namespace tenon
