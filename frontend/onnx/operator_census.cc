#include "frontend/onnx/operator_census.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace tenon::onnx {
namespace {

std::string Problem(const OperatorUse& use, const OpTable& table) {
  const OpEntry* entry = table.Find(use.domain, use.name);
  if (entry == nullptr) {
    return use.label.empty() ? "unknown operator" : "not in this runtime";
  }
  if (use.opset == 0) return "the model imports no opset of its domain";
  if (entry->def->VersionAt(use.opset) != nullptr) return "";
  return StrCat("it first appears in opset ", entry->def->versions[0].since);
}

}  // namespace

const Function* CalledFunction(const Model& model, const Node& node) {
  const auto key = std::tie(node.domain, node.op_type, node.overload);
  const auto called =
      std::ranges::lower_bound(model.functions, key, {}, &Function::key);
  return called != model.functions.end() && called->key() == key ? &*called
                                                                 : nullptr;
}

std::vector<OperatorUse> CountOperators(const Model& model,
                                        const OpTable& table) {
  std::map<std::tuple<std::string, std::string, int64_t>, int64_t> counts;
  std::set<const Function*> seen;
  std::vector<std::pair<const std::vector<Node>*, const Opsets*>> pending = {
      {&model.graph.nodes, &model.opsets}};
  while (!pending.empty()) {
    const auto [nodes, opsets] = pending.back();
    pending.pop_back();
    for (const Node& node : *nodes) {
      for (const Graph* body : node.bodies())
        pending.emplace_back(&body->nodes, opsets);
      const Function* function = CalledFunction(model, node);
      if (function == nullptr) {
        const auto opset = opsets->find(node.domain);
        ++counts[{node.domain, node.op_type,
                  opset == opsets->end() ? 0 : opset->second}];
      } else if (seen.insert(function).second) {
        pending.emplace_back(&function->nodes, &function->opsets);
      }
    }
  }

  std::vector<OperatorUse> uses;
  for (const auto& [key, nodes] : counts) {
    const auto& [domain, name, opset] = key;
    OperatorUse& use = uses.emplace_back(domain, name, opset, nodes);
    if (table.Find(domain, name) == nullptr) {
      use.label = table.LabelToAdd(domain, name);
    }
    use.problem = Problem(use, table);
  }
  return uses;
}

Status CheckSupported(const std::vector<OperatorUse>& uses) {
  std::string list;
  std::vector<std::string_view> labels;
  for (const OperatorUse& use : uses) {
    if (use.problem.empty()) continue;
    labels.push_back(use.label);
    list += EscapedCat(
        "\n  ", use.domain, use.domain.empty() ? "" : ".", use.name, " (",
        use.opset == 0 ? "" : StrCat("opset ", use.opset, ", "), use.nodes,
        use.nodes == 1 ? " node" : " nodes", "): ", use.problem);
  }
  if (list.empty()) return Ok();
  return {StatusCode::kUnsupported,
          StrCat("the model uses unsupported operators:", list,
                 AdviseToAdd(labels))};
}

}  // namespace tenon::onnx
