#include "frontend/passes/reshape_to.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "ops/math/mul_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/gather_op.h"

namespace tenon::passes {
namespace {

// What `value` is a view of, as far back as its size is known to stay the same.
ValueId Viewed(const ir::Graph& graph, ValueId value) {
  const ir::Node* node = graph.producer(value);
  while (node != nullptr && node->op.behavior().view &&
         graph.fact(node->inputs[0]).size() == graph.fact(value).size()) {
    value = node->inputs[0];
    node = graph.producer(value);
  }
  return value;
}

// Formulas become a 0 where they can be copied, and one may become a -1.
std::optional<std::vector<int64_t>> ConstantTarget(const Dims& from,
                                                   const Dims& to) {
  std::vector<int64_t> target;
  for (size_t axis = 0; axis < to.size(); ++axis) {
    const bool is_copied = axis < from.size() && from[axis] == to[axis];
    target.push_back(to[axis].is_number() ? to[axis].number()
                     : is_copied          ? 0
                                          : -1);
  }
  if (std::ranges::count(target, -1) > 1) return std::nullopt;
  return target;
}

struct Multiple {
  int64_t position;
  int64_t factor;
};

// The element of `known` that gives `dim` when it is multiplied by a number.
std::optional<Multiple> FindMultiple(const Dims& known, Dim dim) {
  for (int64_t i = 0; i < std::ssize(known); ++i) {
    const Dim factor = FloorDivide(dim, known[i]);
    if (factor.is_number() && factor * known[i] == dim)
      return Multiple{i, factor.number()};
  }
  return std::nullopt;
}

// A vector of that one extent, or kNoValue.
ValueId EmitExtent(Rewriter& rewriter, Dim dim, ValueId value,
                   ValueId extents) {
  if (dim.is_number()) return rewriter.Integers({dim.number()});
  const std::optional<Dims>& listed = rewriter.fact(extents).elements;
  std::optional<Multiple> found = FindMultiple(listed.value_or(Dims()), dim);
  if (!found) {
    found = FindMultiple(rewriter.fact(value).dims(), dim);
    if (!found) return kNoValue;
    extents = rewriter.Emit(ops::ShapeOp{}, {value});
  }
  const ValueId extent = rewriter.Emit(
      ops::GatherOp{}, {extents, rewriter.Integers({found->position})});
  if (found->factor == 1) return extent;
  return rewriter.Emit(ops::MulOp{},
                       {extent, rewriter.Integers({found->factor})});
}

ValueId EmitReshape(Rewriter& rewriter, ValueId viewed, ValueId value,
                    const Dims& dims, ValueId extents) {
  for (const ValueId source : {viewed, value}) {
    const Dims& from = rewriter.fact(source).dims();
    if (from == dims) return source;
    if (const auto target = ConstantTarget(from, dims)) {
      return rewriter.Emit(ops::ReshapeOp{},
                           {source, rewriter.Integers(*target)});
    }
  }
  ValueIds pieces;
  for (const Dim dim : dims) {
    pieces.push_back(EmitExtent(rewriter, dim, value, extents));
    if (pieces.back() == kNoValue) return kNoValue;
  }
  return rewriter.Emit(
      ops::ReshapeOp{.allowzero = true},
      {viewed, rewriter.Emit(ops::ConcatOp{.axis = 0}, pieces)});
}

}  // namespace

ValueId ReshapeTo(const ir::Graph& graph, Rewriter& rewriter, ValueId value,
                  const Dims& dims, ValueId extents) {
  // In a target, an extent of 0 would copy another.
  if (!rewriter.fact(value).shape || std::ranges::count(dims, Dim(0)) > 0 ||
      std::ssize(dims) > graph.limits().rank)
    return kNoValue;
  const ValueId result =
      EmitReshape(rewriter, Viewed(graph, value), value, dims, extents);
  return rewriter.fact(result).shape == dims ? result : kNoValue;
}

}  // namespace tenon::passes
