#include "frontend/passes/grow_caches_in_place.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "frontend/passes/fold_constants.h"
#include "frontend/passes/merge_duplicates.h"
#include "frontend/passes/simplify.h"
#include "ops/attention/attention_op.h"
#include "ops/contrib/group_query_attention_op.h"
#include "ops/fused/permuted_attention_op.h"
#include "ops/index/tensor_scatter_op.h"
#include "ops/math/add_op.h"
#include "ops/math/sub_op.h"
#include "ops/shape/shape_op.h"
#include "ops/shape/shape_range.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/slice_op.h"

namespace tenon::passes {
namespace {

// A copy, with each user once.
std::set<ir::NodeId> UsersOf(const ir::Graph& graph, ValueId value) {
  return {graph.value(value).users.begin(), graph.value(value).users.end()};
}

// GroupQueryAttention takes a cache's length from another input.
bool IgnoresSpareRows(const ir::Node& node, ValueId cache) {
  if (!node.op.Is<ops::GroupQueryAttentionOp>()) return false;
  const auto in = InputIds<ops::GroupQueryAttentionOp>::Of(node.inputs);
  return in.past_key == cache || in.past_value == cache;
}

bool AppendsToPast(const ir::Node& node, const GrowingCache& cache,
                   const Fact& past) {
  const auto* concat = node.op.As<ops::ConcatOp>();
  // TensorScatter takes the first axis for the batch.
  return concat != nullptr && concat->axis.In(past.rank()) == cache.axis &&
         past.dims()[0] == 1 && node.inputs.size() == 2 &&
         node.inputs[0] == cache.past && node.inputs[1] != cache.past;
}

bool CanGrowInPlace(const ir::Graph& graph, const GrowingCache& cache) {
  const ValueId present = graph.outputs()[cache.output];
  const ir::Node* writer = graph.producer(present);
  if (writer == nullptr || graph.value(cache.past).is_output) return false;
  const auto all_readers = [&](ValueId value, auto suits) {
    return std::ranges::all_of(graph.value(value).users, [&](ir::NodeId id) {
      return graph.node(id).op.Is<ops::ShapeOp>() || suits(graph.node(id));
    });
  };
  const auto is_writer = [&](const ir::Node& node) { return &node == writer; };
  if (!all_readers(cache.past, is_writer)) return false;
  if (IgnoresSpareRows(*writer, cache.past)) {
    return all_readers(present, [&](const ir::Node& node) {
      return IgnoresSpareRows(node, present);
    });
  }
  // A reader is built anew, which must not replace another present.
  const auto can_be_rebuilt = [&](const ir::Node& node) {
    return node.bodies.empty() &&
           std::ranges::none_of(node.outputs, [&](ValueId output) {
             return output != kNoValue && graph.value(output).is_output;
           });
  };
  return AppendsToPast(*writer, cache, graph.fact(cache.past)) &&
         all_readers(present, can_be_rebuilt);
}

// A vector of one element, as every length here is.
ValueId EmitExtent(ValueId tensor, size_t axis, Rewriter& rewriter) {
  const auto start = static_cast<int64_t>(axis);
  return rewriter.Emit(ops::ShapeOp{.start = start, .end = start + 1},
                       {tensor});
}

// The first rows of a buffer.
struct Rows {
  ValueId buffer;
  size_t axis;
  ValueId count;
};

ValueId EmitAs(ElementType type, ValueId value, Rewriter& rewriter) {
  if (rewriter.fact(value).type.element == type) return value;
  return rewriter.Emit(ops::CastOp{.to = type}, {value});
}

ValueId EmitCopy(const Rows& rows, Rewriter& rewriter) {
  return rewriter.Emit(ops::SliceOp{},
                       {rows.buffer, rewriter.Integers({0}), rows.count,
                        rewriter.Integers({static_cast<int64_t>(rows.axis)})});
}

ValueId EmitShape(const Rows& rows, const ops::ShapeOp& op,
                  Rewriter& rewriter) {
  Shape axes(rewriter.fact(rows.buffer).rank());
  std::iota(axes.begin(), axes.end(), 0);
  ValueIds extents = {rewriter.Integers({})};
  for (const size_t axis : ops::ShapeRange(axes, op.start, op.end)) {
    extents.push_back(axis == rows.axis
                          ? rows.count
                          : EmitExtent(rows.buffer, axis, rewriter));
  }
  return rewriter.Emit(ops::ConcatOp{.axis = 0}, extents);
}

// Makes the Shape nodes that read `value` describe `rows`.
Status RedirectShapes(ir::Graph& graph, ValueId value, const Rows& rows) {
  for (const ir::NodeId id : UsersOf(graph, value)) {
    const auto* shape = graph.node(id).op.As<ops::ShapeOp>();
    if (shape == nullptr) continue;
    ir::Builder builder(graph, id);
    TENON_TRY(builder.Replace({EmitShape(rows, *shape, builder)}));
  }
  return Ok();
}

// By the value that they stand for.
using Presents = std::map<ValueId, Rows>;

// The inputs with which an attention reads the buffers where they lie. Nothing
// if the node is no such attention.
std::optional<ValueIds> InputsInPlace(const ir::Node& node,
                                      const Presents& presents) {
  const auto with_buffers = [&](auto in, size_t k_axis, size_t v_axis,
                                auto count) -> std::optional<ValueIds> {
    const auto k = presents.find(in.k), v = presents.find(in.v);
    if (k == presents.end() || v == presents.end() ||
        k->second.axis != k_axis || v->second.axis != v_axis ||
        in.*count != kNoValue)
      return std::nullopt;
    in.k = k->second.buffer;
    in.v = v->second.buffer;
    in.*count = k->second.count;
    return ValueIds(in);
  };
  if (const auto* op = node.op.As<ops::PermutedAttentionOp>()) {
    using In = InputIds<ops::PermutedAttentionOp>;
    return with_buffers(In::Of(node.inputs), op->perm_k.end()[-2],
                        op->perm_v.end()[-2], &In::key_count);
  }
  using In = InputIds<ops::AttentionOp>;
  const auto* op = node.op.As<ops::AttentionOp>();
  // A count of keys would move the queries' positions, and with them a window.
  if (op == nullptr || op->is_causal || op->left_window_size >= 0 ||
      op->right_window_size >= 0 || In::Of(node.inputs).past_key != kNoValue ||
      std::ranges::count(node.outputs, kNoValue) + 1 !=
          std::ssize(node.outputs))
    return std::nullopt;
  return with_buffers(In::Of(node.inputs), 2, 2, &In::nonpad_kv_seqlen);
}

// Any other reader gets a copy of the rows, as the Concat made one.
Status RedirectReader(ir::Graph& graph, ir::NodeId id,
                      const Presents& presents) {
  const ir::Node& node = graph.node(id);
  ir::Builder builder(graph, id);
  const std::optional<ValueIds> in_place = InputsInPlace(node, presents);
  const auto type_of = [&](ValueId value) {
    return builder.fact(value).type.element;
  };
  ValueIds inputs = in_place.value_or(node.inputs);
  const bool is_widened =
      in_place && type_of(inputs[1]) != type_of(node.inputs[1]);
  for (ValueId& input : inputs) {
    if (const auto found = presents.find(input); found != presents.end())
      input = EmitAs(type_of(input), EmitCopy(found->second, builder), builder);
    if (is_widened && IsNarrowFloat(type_of(input)))
      input = EmitAs(ElementType::kFloat32, input, builder);
  }
  ValueIds results = builder.EmitInstead(node.op, inputs);
  if (is_widened)
    results[0] = EmitAs(type_of(node.outputs[0]), results[0], builder);
  return builder.Replace(results);
}

// Writes the rows that the cache's Concat appends into the past itself.
Result<Rows> EmitScatter(ir::Graph& graph, const GrowingCache& cache,
                         ValueId past_length, const ir::Target& target) {
  // On the CPU, attention would widen a whole cache of narrow floats in each
  // run.
  Fact past = graph.fact(cache.past);
  if (target.backend == ir::kHostBackend && IsNarrowFloat(past.type.element)) {
    past.type.element = ElementType::kFloat32;
    graph.SetFact(cache.past, past);
  }
  const ValueId present = graph.outputs()[cache.output];
  const ValueId update = graph.producer(present)->inputs[1];
  ir::Builder builder(graph, *graph.value(present).producer);
  const Rows rows = {
      builder.Emit(
          ops::TensorScatterOp{.axis = static_cast<int64_t>(cache.axis)},
          {cache.past, EmitAs(past.type.element, update, builder),
           past_length}),
      cache.axis,
      builder.Emit(ops::AddOp{},
                   {past_length, EmitExtent(update, cache.axis, builder)})};
  TENON_TRY(builder.status());
  return rows;
}

Status ReplaceConcats(ir::Graph& graph, const Presents& presents) {
  for (const auto& [present, rows] : presents) {
    TENON_TRY(RedirectShapes(graph, present, rows));
    for (const ir::NodeId id : UsersOf(graph, present))
      TENON_TRY(RedirectReader(graph, id, presents));
  }
  for (const auto& [present, rows] : presents) {
    ir::Builder builder(graph, *graph.value(present).producer);
    TENON_TRY(builder.Replace({rows.buffer}));
  }
  return Ok();
}

// Lets what follows from new facts vanish, or be shared among the layers.
Status Tidy(ir::Graph& graph, const PassContext& context) {
  for (const Pass pass : {FoldConstants, Simplify, MergeDuplicates})
    TENON_TRY(pass(graph, context));
  return Ok();
}

// Every cache gains the same rows, so all have one length. Views that only
// check that would otherwise stand between a cache and its attention.
Status EquateLengths(ir::Graph& graph, std::span<const GrowingCache> caches,
                     const PassContext& context) {
  const Dim length = graph.fact(caches[0].past).dims()[caches[0].axis];
  for (const GrowingCache& cache : caches) {
    Fact fact = graph.fact(cache.past);
    (*fact.shape)[cache.axis] = length;
    graph.SetFact(cache.past, fact);
  }
  return Tidy(graph, context);
}

}  // namespace

Result<bool> GrowCachesInPlace(ir::Graph& graph,
                               std::span<const GrowingCache> caches,
                               ValueId tokens, ValueId mask,
                               const PassContext& context) {
  const auto can_grow = [&](const GrowingCache& cache) {
    return CanGrowInPlace(graph, cache);
  };
  if (caches.empty() || !std::ranges::all_of(caches, can_grow)) return false;
  TENON_TRY(EquateLengths(graph, caches, context));
  if (!std::ranges::all_of(caches, can_grow)) return false;

  ir::Builder at_start(graph, graph.nodes().front());
  const ValueId total = EmitExtent(mask, 1, at_start);
  const ValueId past_length =
      at_start.Emit(ops::SubOp{}, {total, EmitExtent(tokens, 1, at_start)});
  TENON_TRY(at_start.status());
  Presents presents;
  for (const GrowingCache& cache : caches) {
    const auto& [past, output, axis] = cache;
    const ValueId present = graph.outputs()[output];
    TENON_TRY(RedirectShapes(graph, past, {past, axis, past_length}));
    if (graph.producer(present)->op.Is<ops::ConcatOp>()) {
      TENON_ASSIGN(presents[present],
                   EmitScatter(graph, cache, past_length, context.target));
    } else {
      TENON_TRY(RedirectShapes(graph, present, {present, axis, total}));
    }
  }
  TENON_TRY(ReplaceConcats(graph, presents));
  TENON_TRY(Tidy(graph, context));
  return true;
}

}  // namespace tenon::passes
