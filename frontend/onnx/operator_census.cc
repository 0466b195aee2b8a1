#include "frontend/onnx/operator_census.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "frontend/onnx/export_advice.h"

namespace tenon::onnx {
namespace {

// What ONNX Runtime adds to the main domain, at every opset.
constexpr std::string_view kLegacyDomain = "onnxruntime";

// ONNX Runtime's transformer optimiser may leave out the import of its domain,
// which has had only one version.
int64_t OpsetOf(const Opsets& opsets, std::string_view domain) {
  if (const auto found = opsets.find(domain); found != opsets.end())
    return found->second;
  return domain == "com.microsoft" ? 1 : 0;
}

const OpDef* FindAt(const OpTable& table, std::string_view domain,
                    std::string_view name, int64_t opset) {
  const auto find_in = [&](std::string_view where) -> const OpDef* {
    const OpEntry* entry = table.Find(where, name);
    return entry != nullptr && entry->def->VersionAt(opset) != nullptr
               ? entry->def
               : nullptr;
  };
  const OpDef* def = find_in(domain);
  return def == nullptr && domain.empty() ? find_in(kLegacyDomain) : def;
}

std::string_view LabelToAdd(const OperatorUse& use, const OpTable& table) {
  const auto missing_in = [&](std::string_view domain) {
    return table.Find(domain, use.name) == nullptr
               ? table.LabelToAdd(domain, use.name)
               : "";
  };
  const std::string_view label = missing_in(use.domain);
  return label.empty() && use.domain.empty() ? missing_in(kLegacyDomain)
                                             : label;
}

std::string Problem(const OperatorUse& use, const OpTable& table) {
  if (!use.label.empty()) return "not in this runtime";
  const OpEntry* entry = table.Find(use.domain, use.name);
  if (entry == nullptr) {
    const std::string_view advice = ExportAdvice(use.domain, use.name);
    return StrCat("unknown operator", advice.empty() ? "" : "; ", advice);
  }
  if (use.opset == 0) return "the model imports no opset of its domain";
  return StrCat("it first appears in opset ", entry->def->versions[0].since);
}

}  // namespace

CalledOperator FindOperator(const Node& node, const Opsets& opsets,
                            const OpTable& table) {
  const int64_t opset = OpsetOf(opsets, node.domain);
  return {FindAt(table, node.domain, node.op_type, opset), opset};
}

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
        ++counts[{node.domain, node.op_type, OpsetOf(*opsets, node.domain)}];
      } else if (seen.insert(function).second) {
        pending.emplace_back(&function->nodes, &function->opsets);
      }
    }
  }

  std::vector<OperatorUse> uses;
  for (const auto& [key, nodes] : counts) {
    const auto& [domain, name, opset] = key;
    OperatorUse& use = uses.emplace_back(domain, name, opset, nodes);
    if (FindAt(table, domain, name, opset) != nullptr) continue;
    use.label = LabelToAdd(use, table);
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
