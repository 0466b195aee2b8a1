#include "frontend/passes/pattern.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "frontend/passes/constants.h"
#include "frontend/passes/rewrite.h"
#include "ops/math/add_op.h"
#include "ops/math/div_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/sub_op.h"

namespace tenon::passes {
namespace {

using Term = Pattern::Term;

std::optional<double> ScalarOf(const Fact& fact) {
  return fact.constant && fact.rank() == 0 ? SoleNumber(fact) : std::nullopt;
}

// Relative: one rounding to the type, which exporters may have done twice.
double Precision(ElementType type) {
  switch (type) {
    case ElementType::kFloat32:
      return 0x1p-22;
    case ElementType::kFloat16:
      return 0x1p-11;
    case ElementType::kBFloat16:
      return 0x1p-8;
    default:
      return 0x1p-51;
  }
}

// A search with backtracking. Each step passes its success on to `then`, and
// tries its next choice if that returns false.
class Search {
 public:
  using Then = FunctionRef<bool()>;

  explicit Search(const ir::Graph& graph) : graph_(graph) {}

  bool Bind(const Pattern& pattern, ValueId value, Then then) {
    if (value == kNoValue) return false;
    if (match().Has(pattern)) return match()[pattern] == value && then();
    bindings_.push_back({&pattern.term(), value});
    const bool found = Descend(pattern.term(), value, then);
    bindings_.pop_back();
    return found;
  }

  Match match() const { return {graph_, bindings_}; }

  // Whether the matched nodes would all go, once the first one is replaced.
  bool IsSelfContained() const {
    const std::vector<ir::NodeId> nodes = Nodes();
    const auto is_inside = [&](ir::NodeId id) {
      return std::ranges::count(nodes, id) > 0;
    };
    for (const ir::NodeId id : nodes) {
      for (const ValueId output : graph_.node(id).outputs) {
        if (output == kNoValue || output == bindings_[0].value) continue;
        const ir::Value& inner = graph_.value(output);
        if (inner.is_output || !std::ranges::all_of(inner.users, is_inside) ||
            IsLeaf(output)) {
          return false;
        }
      }
    }
    return true;
  }

  // The root's first.
  std::vector<ir::NodeId> Nodes() const {
    std::vector<ir::NodeId> nodes;
    for (const auto [term, value] : bindings_) {
      if (term->op != nullptr || term->any_op)
        nodes.push_back(*graph_.value(value).producer);
    }
    return nodes;
  }

 private:
  bool Descend(const Term& term, ValueId value, Then then) {
    if (term.accepts) return term.accepts(graph_.fact(value)) && then();
    if (term.op == nullptr && !term.any_op) {
      return std::ranges::any_of(term.alternatives, [&](const Pattern& each) {
        return Bind(each, value, then);
      });
    }
    const ir::Node* node = graph_.producer(value);
    if (node == nullptr || (&node->op.def() != term.op && !term.any_op) ||
        node->outputs[0] != value || node->inputs.size() < term.inputs.size()) {
      return false;
    }
    return BindAll(term.inputs, node->inputs, then) ||
           (node->op.traits().commutative &&
            BindAll(term.inputs, ValueIds{node->inputs[1], node->inputs[0]},
                    then));
  }

  bool BindAll(std::span<const Pattern> patterns,
               std::span<const ValueId> values, Then then) {
    if (patterns.empty()) return then();
    return Bind(patterns[0], values[0], [&] {
      return BindAll(patterns.subspan(1), values.subspan(1), then);
    });
  }

  bool IsLeaf(ValueId value) const {
    return std::ranges::any_of(bindings_, [&](const Match::Binding& each) {
      return each.value == value && each.term->accepts;
    });
  }

  const ir::Graph& graph_;
  std::vector<Match::Binding> bindings_;
};

RuleId IdOf(const Rule& rule, const std::vector<Rule>& rules) {
  return {rule.file, static_cast<size_t>(&rule - rules.data()), rules.size()};
}

// What has replaced the node's first output, or kNoValue if no rule applies.
Result<ValueId> ApplyFirst(ir::Graph& graph, ir::NodeId id,
                           const PassContext& context,
                           const std::vector<Rule>& rules) {
  Search search(graph);
  ValueId result = kNoValue;
  for (const Rule& rule : rules) {
    const OpDef* root = rule.pattern.term().op;
    if (root != nullptr && root != &graph.node(id).op.def()) continue;
    const auto build = [&](ir::Builder& builder) {
      // An error is most likely about the innermost node: the GEMM, and not its
      // activation.
      builder.set_origin(graph.node(search.Nodes().back()).origin);
      result = rule.rewrite(search.match(), builder);
      if (result == kNoValue) return Replacement();
      ValueIds results = graph.node(id).outputs;
      results[0] = result;
      return Replacement{results};
    };
    Result<bool> has_changed = false;
    const auto rewrite = [&] {
      if (search.IsSelfContained())
        has_changed = TryRewrite(graph, id, context, build);
      return !has_changed.ok() || *has_changed;
    };
    if (search.Bind(rule.pattern, graph.node(id).outputs[0], rewrite)) {
      TENON_TRY(has_changed.status());
      ++context.ledger.rewrites[IdOf(rule, rules)];
      return result;
    }
  }
  return kNoValue;
}

}  // namespace

Pattern::Pattern(double number)
    : Pattern({.accepts = [number](const Fact& fact) {
        const std::optional<double> actual = ScalarOf(fact);
        return actual && std::abs(*actual - number) <=
                             std::abs(number) * Precision(fact.type.element);
      }}) {}

Pattern Any() {
  return Pattern({.accepts = [](const Fact&) { return true; }});
}

Pattern AnyConstant() {
  return Pattern(
      {.accepts = [](const Fact& fact) { return fact.constant.has_value(); }});
}

Pattern AnyNumber() {
  return Pattern({.accepts = [](const Fact& fact) {
    return std::isfinite(ScalarOf(fact).value_or(NAN));
  }});
}

Pattern Either(std::vector<Pattern> alternatives) {
  return Pattern({.alternatives = std::move(alternatives)});
}

Pattern AnyOp(const Pattern& input) {
  return Pattern({.any_op = true, .inputs = {input}});
}

Pattern operator+(const Pattern& a, const Pattern& b) {
  return Is<ops::AddOp>(a, b);
}

Pattern operator*(const Pattern& a, const Pattern& b) {
  return Is<ops::MulOp>(a, b);
}

Pattern operator-(const Pattern& a, const Pattern& b) {
  return Is<ops::SubOp>(a, b);
}

Pattern operator/(const Pattern& a, const Pattern& b) {
  return Is<ops::DivOp>(a, b);
}

ValueId Match::operator[](const Pattern& pattern) const {
  const auto found =
      std::ranges::find(bindings_, &pattern.term(), &Binding::term);
  return found != bindings_.end() ? found->value : kNoValue;
}

double Match::number(const Pattern& pattern) const {
  return *SoleNumber(fact(pattern));
}

Status ApplyRules(ir::Graph& graph, const PassContext& context,
                  const std::vector<Rule>& rules) {
  for (const Rule& rule : rules)
    context.ledger.rewrites.try_emplace(IdOf(rule, rules));
  return ForEachNode(graph, [&](std::optional<ir::NodeId> id) -> Status {
    while (id && graph.Has(*id)) {
      TENON_ASSIGN(const ValueId result,
                   ApplyFirst(graph, *id, context, rules));
      if (result == kNoValue) break;
      id = graph.value(result).producer;
    }
    return Ok();
  });
}

}  // namespace tenon::passes
