// How upgrades and expansions build nodes, without knowing the graph.

#ifndef TENON_OPS_CORE_REWRITER_H_
#define TENON_OPS_CORE_REWRITER_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ops/core/attributes.h"
#include "ops/core/op.h"
#include "ops/core/operands.h"
#include "ops/core/schema.h"
#include "runtime/fact.h"

namespace tenon {

// A node of an old version. It has been checked, and its defaults are filled
// in.
//
// An upgrade returns the values that stand for the node's outputs. It may build
// them all from newest-form ops. Or it may edit the draft and pass it to
// Rewriter::Finish, which applies the mechanical deltas of the upgrade's own
// history entry and then every later entry.
struct Draft {
  ValueId input(size_t position) const {
    return position < inputs.size() ? inputs[position] : kNoValue;
  }

  const OpDef* def;
  const VersionSchema* version;
  Attributes attributes;
  ValueIds inputs;
  SmallVector<bool> wanted;  // For each output, whether the graph names it.
};

// Errors are sticky, so that calls can nest like the formula that they build:
// after one, calls do nothing and return values of which nothing is known, and
// the rewrite as a whole fails.
class Rewriter {
 public:
  // The reference stays valid as nodes are added.
  virtual const Fact& fact(ValueId value) const = 0;

  virtual ValueId Constant(const Tensor& tensor) = 0;
  ValueId Integers(const std::vector<int64_t>& values) {
    return Constant(Tensor::Vector(values));
  }

  // Adds a node. One with graph attributes takes over the bodies of the node
  // that is being upgraded. An expansion cannot emit one.
  virtual ValueIds Emit(const Op& op, const ValueIds& inputs,
                        const SmallVector<bool>& wanted) = 0;
  ValueId Emit(const Op& op, const ValueIds& inputs) {
    return Emit(op, inputs, {true})[0];
  }

  virtual ValueIds Finish(Draft draft) = 0;

 protected:
  ~Rewriter() = default;
};

// The argument of an expansion, which returns the values that stand for the
// node's outputs. `out` tells which of the optional ones are wanted.
template <typename O>
using Expansion = NamedOperands<O, const ValueId, const ValueId>;

// The inputs of an O by name, generated from its spec. It converts to ValueIds:
//
//   rewriter.Emit(GemmOp{}, InputIds<GemmOp>{.a = x, .b = w});
//   const ValueId bias = InputIds<GemmOp>::Of(node.inputs).c;
template <typename O>
struct InputIds;

// What those are written with.
ValueId ValueAt(const ValueIds& all, size_t position);
ValueIds ValuesFrom(const ValueIds& all, size_t position);
// Those at the end that are left out are dropped.
ValueIds JoinValues(ValueIds single, const ValueIds& variadic);

// An optional operand as an entry of ValueIds.
inline ValueId OrNone(const ValueId* operand) {
  return operand != nullptr ? *operand : kNoValue;
}

}  // namespace tenon

#endif  // TENON_OPS_CORE_REWRITER_H_
