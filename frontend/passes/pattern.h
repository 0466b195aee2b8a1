// A small matcher, in which a fusion reads like the formula that it replaces:
//
//   const Pattern x = Any();
//   const auto rewrite = [=](const Match& match, Rewriter& rewriter) {
//     return rewriter.Emit(SwishOp{}, {match[x]});
//   };
//   const Rule swish = {x * Is<SigmoidOp>(x), rewrite};
//
// A pattern that occurs twice matches the same value both times. A match is
// refused if anything else needs one of the values that it would replace.

#ifndef TENON_FRONTEND_PASSES_PATTERN_H_
#define TENON_FRONTEND_PASSES_PATTERN_H_

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "frontend/passes/pass.h"

namespace tenon::passes {

class Pattern {
 public:
  struct Term {
    // One of these four is set.
    std::function<bool(const Fact&)> accepts;
    const OpDef* op = nullptr;
    bool any_op = false;
    std::vector<Pattern> alternatives;

    std::vector<Pattern> inputs;
  };

  explicit Pattern(Term term)
      : term_(std::make_shared<const Term>(std::move(term))) {}
  // A scalar constant that equals `number` to the precision of its type.
  Pattern(double number);

  const Term& term() const { return *term_; }

 private:
  std::shared_ptr<const Term> term_;
};

Pattern Any();
Pattern AnyConstant();
// A finite constant of rank 0.
Pattern AnyNumber();
Pattern Either(std::vector<Pattern> alternatives);

// The first output of an O whose leading inputs match. It may have more. Those
// of a commutative operator match in either order.
template <OpClass O, typename... Inputs>
Pattern Is(const Inputs&... inputs) {
  return Pattern({.op = &O::kDef, .inputs = {inputs...}});
}

// The same for any operator, for a rule that asks for its traits.
Pattern AnyOp(const Pattern& input);

Pattern operator+(const Pattern& a, const Pattern& b);
Pattern operator*(const Pattern& a, const Pattern& b);
Pattern operator-(const Pattern& a, const Pattern& b);
Pattern operator/(const Pattern& a, const Pattern& b);

class Match {
 public:
  struct Binding {
    const Pattern::Term* term;
    ValueId value;
  };

  Match(const ir::Graph& graph, const std::vector<Binding>& bindings)
      : graph_(graph), bindings_(bindings) {}

  // kNoValue for a pattern in an alternative that was not taken.
  ValueId operator[](const Pattern& pattern) const;
  bool Has(const Pattern& pattern) const {
    return (*this)[pattern] != kNoValue;
  }

  const Fact& fact(const Pattern& pattern) const {
    return graph_.fact((*this)[pattern]);
  }
  // Null if no node computes it. Unlike a part of the pattern, that node may
  // have other users.
  const ir::Node* producer(ValueId value) const {
    return graph_.producer(value);
  }
  // For an AnyNumber.
  double number(const Pattern& pattern) const;
  // For an Is.
  const ir::Node& node(const Pattern& pattern) const {
    return *graph_.producer((*this)[pattern]);
  }
  template <OpClass O>
  const O& op(const Pattern& pattern) const {
    return *node(pattern).op.As<O>();
  }
  template <OpClass O>
  InputIds<O> inputs(const Pattern& pattern) const {
    return InputIds<O>::Of(node(pattern).inputs);
  }

 private:
  const ir::Graph& graph_;
  const std::vector<Binding>& bindings_;
};

struct Rule {
  Pattern pattern;
  // Returns what replaces the pattern's value, or kNoValue to decline.
  std::function<ValueId(const Match&, Rewriter&)> rewrite;
  // Names the rule in the ledger.
  const char* file = __builtin_FILE_NAME();
};

// Tries the rules in turn on each node, and again on what replaces it. New
// nodes that read only constants are folded at once.
Status ApplyRules(ir::Graph& graph, const PassContext& context,
                  const std::vector<Rule>& rules);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_PATTERN_H_
