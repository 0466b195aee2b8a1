#include "frontend/passes/sink_transposes.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "frontend/passes/regrouping.h"
#include "frontend/passes/reshape_to.h"
#include "frontend/passes/rewrite.h"
#include "frontend/passes/transpose_outlook.h"
#include "ops/core/permutation.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

// Otherwise the layout of the first input says nothing of the others'.
bool PermutesAllInputs(const Op& op) {
  return op.traits().elementwise || op.def().versions.back().inputs[0].variadic;
}

// Whether the operand is known to be repeated along some axis of the result.
bool IsBroadcast(const Fact& operand, const Fact& result) {
  return result.shape &&
         !std::ranges::equal(operand.dims(), result.dims(),
                             [](Dim a, Dim b) { return a != 1 || b == 1; });
}

// Rewrites one node to work on what its inputs were before they were
// transposed.
class Sinker {
 public:
  Sinker(const ir::Graph& graph, ir::NodeId id, ir::Builder& builder,
         const Outlook& outlook)
      : graph_(graph),
        id_(id),
        node_(graph.node(id)),
        builder_(builder),
        outlook_(outlook),
        may_cancel_(outlook.may_meet_transpose ||
                    outlook.fate == Outlook::Fate::kMerges) {}

  // What replaces the node's outputs, if anything.
  ValueIds Sink() {
    if (node_.op.Is<ops::TransposeOp>()) {
      const std::optional<Shape> perm = PermutationOf(node_.outputs[0]);
      const bool simplifies = perm && (PermutationOf(node_.inputs[0]) ||
                                       std::ranges::is_sorted(*perm));
      return {simplifies ? Transposed(node_.inputs[0], *perm) : kNoValue};
    }
    if (node_.op.behavior().view) return {PastView()};
    if (!LetsTransposesPass(node_.op)) return {};
    const bool reduces = node_.op.traits().reduces;
    if (!reduces && !PermutesAllInputs(node_.op)) return PastFirstInput();
    const auto source = std::ranges::find_if(node_.inputs, [&](ValueId input) {
      return PermutationOf(input) && (may_cancel_ || IsOnlyUsedHere(input));
    });
    if (source == node_.inputs.end()) return {};
    const Shape perm = *PermutationOf(*source);
    return reduces ? ValueIds{PastReduction(perm)} : PastAllInputs(perm);
  }

 private:
  // If the view joins axes that lie apart, a copy remains. It is made in the
  // order that a later Transpose wants, so that one copy serves for both.
  ValueId PastView() {
    const std::optional<Shape> perm = PermutationOf(node_.inputs[0]);
    if (!perm || outlook_.fate == Outlook::Fate::kStops) return kNoValue;
    const auto axes = Regrouping::Of(graph_, node_);
    if (!axes) return kNoValue;

    ValueId value = graph_.producer(node_.inputs[0])->inputs[0];
    const Shape stored = axes->FactorsOfInput(ops::Inverse(*perm));
    const std::optional<Shape>& wanted = outlook_.order;
    std::optional<Shape> order =
        wanted && axes->FactorsOfOutput(*wanted) == stored
            ? wanted
            : axes->OutputOrder(ops::Inverse(*perm));
    if (!order) {
      if (!wanted || outlook_.fate != Outlook::Fate::kMerges ||
          axes->rests_on_target())
        return kNoValue;
      order = wanted;
      value = Viewed(value, ops::Permuted(axes->factors(), stored));
      if (value == kNoValue) return kNoValue;
      value = Transposed(value, ops::Permuted(ops::Inverse(stored),
                                              axes->FactorsOfOutput(*order)));
    }
    const Dims& dims = graph_.fact(node_.outputs[0]).dims();
    value = axes->rests_on_target()
                ? WithPermutedTarget(value, *order)
                : Viewed(value, ops::Permuted(dims, *order));
    return value == kNoValue ? kNoValue
                             : Transposed(value, ops::Inverse(*order));
  }

  ValueId WithPermutedTarget(ValueId value, const Shape& order) {
    const ValueId target = builder_.Emit(
        ops::GatherOp{},
        {node_.inputs[1], builder_.Integers({order.begin(), order.end()})});
    return builder_.Emit(node_.op, {value, target});
  }

  ValueId Viewed(ValueId value, const Dims& dims) {
    const bool has_target = node_.op.Is<ops::ReshapeOp>();
    return ReshapeTo(graph_, builder_, value, dims,
                     has_target ? node_.inputs[1] : kNoValue);
  }

  ValueIds PastFirstInput() {
    const ValueId input = node_.inputs[0];
    const std::optional<Shape> perm = PermutationOf(input);
    // Quantising first leaves fewer bytes to move, and may join an epilogue.
    const auto element_size = [&](ValueId value) {
      return SizeOf(builder_.fact(value).type.element);
    };
    const bool shrinks = node_.outputs.size() == 1 && IsOnlyUsedHere(input) &&
                         element_size(node_.outputs[0]) < element_size(input);
    if (!perm || !(may_cancel_ || shrinks)) return {};
    ValueIds inputs = node_.inputs;
    inputs[0] = graph_.producer(input)->inputs[0];
    return EmitPermuted(inputs, *perm);
  }

  // Emits the node on inputs that lack the permutation, and then the
  // permutation.
  ValueIds EmitPermuted(ValueIds inputs, const Shape& perm) {
    const auto can_follow = [&](ValueId output) {
      const Fact& fact = builder_.fact(output);
      return !fact.shape || fact.rank() == 0 || fact.rank() == perm.size();
    };
    Op op = node_.op;
    const auto permute = op.traits().permute;
    if (!std::ranges::all_of(node_.outputs, can_follow) ||
        (permute != nullptr && !permute(op, inputs, perm, builder_)))
      return {};
    ValueIds results = builder_.EmitInstead(op, inputs);
    for (ValueId& result : results) {
      if (result != kNoValue && builder_.fact(result).shape != Dims{})
        result = Transposed(result, perm);
    }
    return results;
  }

  ValueId PastReduction(const Shape& perm) {
    const auto axes = node_.input(1) == kNoValue
                          ? std::nullopt
                          : KnownIntegers(graph_.fact(node_.inputs[1]));
    if (!axes || axes->empty()) return kNoValue;
    const Result<SmallVector<bool>> is_reduced = MarkAxes(*axes, perm.size());
    if (!is_reduced.ok()) return kNoValue;
    const bool keepdims = node_.op.attributes().Get<int64_t>("keepdims") != 0;

    std::vector<int64_t> reduced;
    Shape kept;
    for (size_t axis = 0; axis < perm.size(); ++axis) {
      if ((*is_reduced)[axis]) reduced.push_back(perm[axis]);
      if (keepdims || !(*is_reduced)[axis]) kept.push_back(perm[axis]);
    }
    Shape renumbered;
    for (const int64_t axis : kept) {
      renumbered.push_back(std::ranges::count_if(
          kept, [&](int64_t other) { return other < axis; }));
    }
    const ValueId input = Transposed(node_.inputs[0], ops::Inverse(perm));
    return Transposed(
        builder_.Emit(node_.op, {input, builder_.Integers(reduced)}),
        renumbered);
  }

  ValueIds PastAllInputs(const Shape& perm) {
    // A small operand, such as a bias, is no reason to transpose a large one.
    const bool may_spread =
        may_cancel_ && std::ranges::any_of(node_.inputs, [&](ValueId input) {
          return PermutationOf(input) == perm &&
                 !(node_.op.traits().elementwise &&
                   IsBroadcast(graph_.fact(input),
                               graph_.fact(node_.outputs[0])));
        });
    const auto can_follow = [&](ValueId input) {
      if (input == kNoValue) return true;
      const Fact& fact = graph_.fact(input);
      if (!fact.shape || fact.rank() > perm.size()) return false;
      return fact.rank() == 0 || fact.constant ||
             PermutationOf(input) == perm ||
             (may_spread && fact.rank() == perm.size());
    };
    // A cache that grows stays as it is, since it would be transposed whole.
    const bool is_cache =
        !node_.op.traits().elementwise && node_.inputs.size() > 1 &&
        graph_.value(node_.outputs[0]).is_output &&
        std::ranges::any_of(node_.inputs, [&](ValueId input) {
          return !graph_.value(input).producer && !graph_.fact(input).constant;
        });
    if (is_cache || !graph_.fact(node_.outputs[0]).shape ||
        !std::ranges::all_of(node_.inputs, can_follow)) {
      return {};
    }
    ValueIds inputs = node_.inputs;
    for (ValueId& input : inputs) {
      if (input == kNoValue) continue;
      // One element has no order, and may be limited in rank, as Clip's bounds
      // are.
      const Fact& fact = graph_.fact(input);
      if (fact.rank() == 0 || (fact.constant && fact.constant->size() == 1))
        continue;
      input = Transposed(WithRank(input, perm.size()), ops::Inverse(perm));
    }
    return EmitPermuted(inputs, perm);
  }

  // Nothing unless the value is made by a Transpose that is known to be valid.
  std::optional<Shape> PermutationOf(ValueId value) const {
    const ir::Node* producer = graph_.producer(value);
    const auto* op =
        producer != nullptr ? producer->op.As<ops::TransposeOp>() : nullptr;
    if (op == nullptr) return std::nullopt;
    const Fact& input = graph_.fact(producer->inputs[0]);
    if (!input.shape || input.rank() != op->perm.size()) return std::nullopt;
    return Shape(op->perm);
  }

  bool IsOnlyUsedHere(ValueId id) const {
    const ir::Value& value = graph_.value(id);
    return !value.is_output &&
           std::ranges::all_of(value.users,
                               [&](ir::NodeId user) { return user == id_; });
  }

  // Merges with a Transpose that made the value, and emits none if they cancel.
  ValueId Transposed(ValueId value, Shape perm) {
    if (const std::optional<Shape> earlier = PermutationOf(value)) {
      value = graph_.producer(value)->inputs[0];
      perm = ops::Permuted(*earlier, perm);
    }
    if (std::ranges::is_sorted(perm)) return value;
    return builder_.Emit(ops::TransposeOp{{perm.begin(), perm.end()}}, {value});
  }

  // Only a constant may have a lower rank.
  ValueId WithRank(ValueId value, size_t rank) {
    const Fact& fact = graph_.fact(value);
    if (fact.rank() == rank) return value;
    Shape shape(rank - fact.rank(), 1);
    shape.append(fact.constant->shape());
    return builder_.Constant(fact.constant->Reshaped(shape));
  }

  const ir::Graph& graph_;
  ir::NodeId id_;
  const ir::Node& node_;
  ir::Builder& builder_;
  const Outlook& outlook_;
  // If not, the rewrite must not add to the number of transposes.
  bool may_cancel_;
};

}  // namespace

Status SinkTransposes(ir::Graph& graph, const PassContext& context) {
  const std::map<ir::NodeId, Outlook> outlooks = FindOutlooks(graph);
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    return Replacement{Sinker(graph, id, builder, outlooks.at(id)).Sink()};
  });
}

}  // namespace tenon::passes
