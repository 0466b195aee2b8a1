#include "frontend/passes/sink_transposes.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>
#include <vector>

#include "frontend/passes/fold_constants.h"
#include "frontend/passes/renumber_axes.h"
#include "frontend/passes/runnable.h"
#include "ops/quant/quantize_linear_op.h"
#include "ops/reduce/reduce_l1_op.h"
#include "ops/reduce/reduce_l2_op.h"
#include "ops/reduce/reduce_log_sum_exp_op.h"
#include "ops/reduce/reduce_log_sum_op.h"
#include "ops/reduce/reduce_max_op.h"
#include "ops/reduce/reduce_mean_op.h"
#include "ops/reduce/reduce_min_op.h"
#include "ops/reduce/reduce_prod_op.h"
#include "ops/reduce/reduce_sum_op.h"
#include "ops/reduce/reduce_sum_square_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/permutation.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

bool IsReduction(const Op& op) {
  return op.Is<ops::ReduceL1Op>() || op.Is<ops::ReduceL2Op>() ||
         op.Is<ops::ReduceLogSumOp>() || op.Is<ops::ReduceLogSumExpOp>() ||
         op.Is<ops::ReduceMaxOp>() || op.Is<ops::ReduceMeanOp>() ||
         op.Is<ops::ReduceMinOp>() || op.Is<ops::ReduceProdOp>() ||
         op.Is<ops::ReduceSumOp>() || op.Is<ops::ReduceSumSquareOp>();
}

bool LetsPass(const Op& op) {
  return op.def().elementwise || op.Is<ops::ConcatOp>() || IsReduction(op) ||
         NamesAxes(op);
}

// The nodes past which a Transpose may go on to meet another.
std::set<ir::NodeId> NodesOnTheWayToTransposes(const ir::Graph& graph) {
  std::set<ir::NodeId> found;
  const auto is_on_the_way = [&](ir::NodeId user) {
    return found.contains(user) || graph.node(user).op.Is<ops::TransposeOp>();
  };
  const auto leads_on = [&](ValueId output) {
    return output != kNoValue &&
           std::ranges::any_of(graph.value(output).users, is_on_the_way);
  };
  for (const ir::NodeId id : graph.nodes() | std::views::reverse) {
    const ir::Node& node = graph.node(id);
    if (LetsPass(node.op) && std::ranges::any_of(node.outputs, leads_on)) {
      found.insert(id);
    }
  }
  return found;
}

// Rewrites one node to work on what its inputs were before they were
// transposed.
class Sinker {
 public:
  Sinker(ir::Graph& graph, ir::NodeId id, bool may_cancel)
      : graph_(graph),
        id_(id),
        node_(graph.node(id)),
        builder_(graph, id),
        may_cancel_(may_cancel) {}

  Status Sink(const PassContext& context) {
    const ir::NodeId first_new = graph_.next_node();
    const ValueIds results =
        NamesAxes(node_.op) ? PastAxes() : ValueIds{Rewrite()};
    const bool has_changed =
        std::ranges::count(results, kNoValue) < std::ssize(results);
    if (!has_changed || !KeepIfRunnable(graph_, first_new, context))
      return builder_.status();
    return builder_.Replace(results);
  }

 private:
  ValueId Rewrite() {
    if (node_.op.Is<ops::TransposeOp>()) {
      const std::optional<Shape> perm = PermutationOf(node_.outputs[0]);
      const bool simplifies = perm && (PermutationOf(node_.inputs[0]) ||
                                       std::ranges::is_sorted(*perm));
      return simplifies ? Transposed(node_.inputs[0], *perm) : kNoValue;
    }
    if (!LetsPass(node_.op)) return kNoValue;
    const auto source = std::ranges::find_if(node_.inputs, [&](ValueId input) {
      return PermutationOf(input) && (may_cancel_ || IsOnlyUsedHere(input));
    });
    if (source == node_.inputs.end()) return kNoValue;
    const Shape perm = *PermutationOf(*source);
    return IsReduction(node_.op) ? PastReduction(perm) : PastOthers(perm);
  }

  ValueIds PastAxes() {
    const std::optional<Shape> perm = PermutationOf(node_.inputs[0]);
    // Quantising first leaves fewer bytes to move, and may join an epilogue.
    const bool shrinks =
        node_.op.Is<ops::QuantizeLinearOp>() && IsOnlyUsedHere(node_.inputs[0]);
    if (!perm || !(may_cancel_ || shrinks)) return {};
    ValueIds results = EmitRenumbered(
        node_, graph_.producer(node_.inputs[0])->inputs[0], *perm, builder_);
    for (ValueId& result : results) {
      // A scalar is a scale or a zero point.
      if (result != kNoValue && builder_.fact(result).shape != Dims{})
        result = Transposed(result, *perm);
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

  ValueId PastOthers(const Shape& perm) {
    const auto can_follow = [&](ValueId input) {
      if (input == kNoValue) return true;
      const Fact& fact = graph_.fact(input);
      if (!fact.shape || fact.rank() > perm.size()) return false;
      return fact.rank() == 0 || fact.constant ||
             PermutationOf(input) == perm ||
             (may_cancel_ && fact.rank() == perm.size());
    };
    // A cache that grows stays as it is, since it would be transposed whole.
    const bool is_cache =
        node_.op.Is<ops::ConcatOp>() &&
        graph_.value(node_.outputs[0]).is_output &&
        std::ranges::any_of(node_.inputs, [&](ValueId input) {
          return !graph_.value(input).producer && !graph_.fact(input).constant;
        });
    if (is_cache || !graph_.fact(node_.outputs[0]).shape ||
        !std::ranges::all_of(node_.inputs, can_follow)) {
      return kNoValue;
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
    const auto* concat = node_.op.As<ops::ConcatOp>();
    const Op op =
        concat == nullptr
            ? node_.op
            : ops::ConcatOp{.axis = perm[concat->axis.In(perm.size())]};
    return Transposed(builder_.Emit(op, inputs), perm);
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

  ir::Graph& graph_;
  ir::NodeId id_;
  const ir::Node& node_;
  ir::Builder builder_;
  // If not, the rewrite must not add to the number of transposes.
  bool may_cancel_;
};

}  // namespace

Status SinkTransposes(ir::Graph& graph, const PassContext& context) {
  const std::set<ir::NodeId> on_the_way = NodesOnTheWayToTransposes(graph);
  for (const ir::NodeId id : graph.nodes()) {
    if (!graph.Has(id)) continue;
    const ir::NodeId first_new = graph.next_node();
    TENON_TRY(Sinker(graph, id, on_the_way.contains(id)).Sink(context));
    TENON_TRY(FoldNodesFrom(graph, first_new, context));
  }
  return Ok();
}

}  // namespace tenon::passes
