#include "frontend/passes/split_packed_heads.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/passes/reshape_to.h"
#include "frontend/passes/rewrite.h"
#include "ops/fused/linear_branch.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/slice_op.h"
#include "ops/tensor/split_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

// A value that holds one entry of the first axis of another.
struct Pick {
  ValueId value;
  int64_t index;
};

Dims Without(const Dims& dims, size_t axis) {
  Dims rest;
  for (size_t i = 0; i < dims.size(); ++i) {
    if (i != axis) rest.push_back(dims[i]);
  }
  return rest;
}

std::optional<int64_t> SoleInteger(const ir::Graph& graph, ValueId value) {
  if (value == kNoValue) return std::nullopt;
  const std::optional<Shape> integers = KnownIntegers(graph.fact(value));
  return integers && integers->size() == 1 ? std::optional((*integers)[0])
                                           : std::nullopt;
}

// Where a Gather or a Slice starts on the first axis, if it cuts no other.
std::optional<int64_t> StartOf(const ir::Graph& graph, const ir::Node& node,
                               size_t rank) {
  if (const auto* gather = node.op.As<ops::GatherOp>())
    return gather->axis.In(rank) == 0 ? SoleInteger(graph, node.inputs[1])
                                      : std::nullopt;
  if (!node.op.Is<ops::SliceOp>()) return std::nullopt;
  const auto in = InputIds<ops::SliceOp>::Of(node.inputs);
  const bool is_plain =
      SoleInteger(graph, in.axes) == 0 &&
      (in.steps == kNoValue || SoleInteger(graph, in.steps) == 1);
  return is_plain ? SoleInteger(graph, in.starts) : std::nullopt;
}

// Empty unless all that is read of `stack` are single entries.
std::vector<Pick> PicksOf(const ir::Graph& graph, ValueId stack) {
  const Dims& dims = graph.fact(stack).dims();
  const int64_t count = dims[0].number();
  Dims entry = dims;
  entry[0] = 1;
  std::vector<Pick> picks;
  for (const ir::NodeId user : graph.value(stack).users) {
    const ir::Node& node = graph.node(user);
    const auto* split = node.op.As<ops::SplitOp>();
    std::optional<int64_t> index =
        split != nullptr && split->axis.In(dims.size()) == 0
            ? 0
            : StartOf(graph, node, dims.size());
    if (node.inputs[0] != stack || !index || *index < -count || *index >= count)
      return {};
    if (*index < 0) *index += count;
    for (const ValueId output : node.outputs) {
      const std::optional<Dims>& shape = graph.fact(output).shape;
      if (shape != entry && shape != Without(dims, 0)) return {};
      picks.push_back({output, (*index)++});
    }
  }
  return graph.value(stack).is_output ? std::vector<Pick>() : picks;
}

// Some models merge the batch and the heads before they take the parts.
ValueId StackAfter(const ir::Graph& graph, ValueId transposed) {
  const ir::Value& value = graph.value(transposed);
  if (value.is_output || value.users.size() != 1) return transposed;
  const ir::Node& user = graph.node(*value.users.begin());
  if (!user.op.Is<ops::ReshapeOp>() || user.inputs[0] != transposed)
    return transposed;
  const std::optional<Dims>& shape = graph.fact(user.outputs[0]).shape;
  return shape && !shape->empty() && (*shape)[0] == value.fact.dims()[0]
             ? user.outputs[0]
             : transposed;
}

// What a Transpose's input is a Reshape of, if its axis `axis` counts equal
// parts of that value's last.
ValueId PackedSource(const ir::Graph& graph, ValueId reshaped, size_t axis) {
  const ir::Node* reshape = graph.producer(reshaped);
  const ir::Value& value = graph.value(reshaped);
  if (reshape == nullptr || !reshape->op.Is<ops::ReshapeOp>() ||
      value.users.size() != 1 || value.is_output)
    return kNoValue;
  const Fact& packed = graph.fact(reshape->inputs[0]);
  const Dims parts(value.fact.dims().slice(axis));
  const bool suits =
      packed.shape && packed.rank() > 0 && parts.size() > 1 &&
      std::ranges::all_of(
          parts, [](Dim dim) { return dim.is_number() && dim.number() > 0; }) &&
      parts[0].number() > 1 &&
      parts[0].number() <= static_cast<int64_t>(ops::kMostBranches) &&
      Product(parts) == packed.dims().back();
  return suits ? reshape->inputs[0] : kNoValue;
}

// A view that only drops the pick's first axis is replaced too, so that later
// passes find the Transpose of `part` right before its readers.
bool Replace(const ir::Graph& graph, Rewriter& rewriter, ValueId pick,
             ValueId part, Replacement& replacement) {
  const auto add = [&](ValueId value) {
    const Dims dims = graph.fact(value).dims();
    replacement.replaced.push_back(value);
    replacement.results.push_back(dims == graph.fact(part).dims()
                                      ? part
                                      : ReshapeTo(graph, rewriter, part, dims));
    return replacement.results.back() != kNoValue;
  };
  bool is_needed = graph.value(pick).is_output;
  const auto users = graph.value(pick).users;
  for (const ir::NodeId id : users) {
    const ir::Node& user = graph.node(id);
    if (user.op.behavior().view && user.inputs[0] == pick &&
        graph.fact(user.outputs[0]).shape == graph.fact(part).shape) {
      add(user.outputs[0]);
    } else {
      is_needed = true;
    }
  }
  return !is_needed || add(pick);
}

}  // namespace

Status SplitPackedHeads(ir::Graph& graph, const PassContext& context) {
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    const ir::Node& node = graph.node(id);
    const auto* transpose = node.op.As<ops::TransposeOp>();
    if (transpose == nullptr || transpose->perm.empty() ||
        !graph.fact(node.inputs[0]).shape)
      return Replacement();
    const int64_t axis = transpose->perm[0];
    const ValueId packed =
        axis > 0 ? PackedSource(graph, node.inputs[0], axis) : kNoValue;
    if (packed == kNoValue) return Replacement();
    const ValueId stack = StackAfter(graph, node.outputs[0]);
    const std::vector<Pick> picks = PicksOf(graph, stack);
    if (picks.empty()) return Replacement();

    const Dims heads = Without(graph.fact(node.inputs[0]).dims(), axis),
               entry = Without(graph.fact(stack).dims(), 0);
    const int64_t count = graph.fact(stack).dims()[0].number();
    std::vector<int64_t> perm(transpose->perm.begin() + 1,
                              transpose->perm.end());
    for (int64_t& each : perm) each -= each > axis ? 1 : 0;
    const std::vector<int64_t> widths(
        count, graph.fact(packed).dims().back().number() / count);
    ValueIds parts =
        builder.Emit(ops::SplitOp{-1}, {packed, builder.Integers(widths)},
                     SmallVector<bool>(count, true));
    for (ValueId& part : parts) {
      part = ReshapeTo(graph, builder, part, heads);
      if (part != kNoValue) part = builder.Emit(ops::TransposeOp{perm}, {part});
      if (part != kNoValue && graph.fact(part).shape != entry)
        part = ReshapeTo(graph, builder, part, entry);
      if (part == kNoValue) return Replacement();
    }
    Replacement replacement;
    for (const Pick& pick : picks) {
      if (!Replace(graph, builder, pick.value, parts[pick.index], replacement))
        return Replacement();
    }
    return replacement.replaced.empty() ? Replacement() : replacement;
  });
}

}  // namespace tenon::passes
