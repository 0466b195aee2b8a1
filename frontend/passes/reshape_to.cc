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

// A vector of that one extent.
ValueId EmitMultiple(Rewriter& rewriter, ValueId extents, Multiple multiple) {
  const ValueId extent = rewriter.Emit(
      ops::GatherOp{}, {extents, rewriter.Integers({multiple.position})});
  if (multiple.factor == 1) return extent;
  return rewriter.Emit(ops::MulOp{},
                       {extent, rewriter.Integers({multiple.factor})});
}

ValueId EmitReshape(Rewriter& rewriter, ValueId viewed, ValueId value,
                    const Dims& dims, ValueId listed) {
  for (const ValueId source : {viewed, value}) {
    const Dims& from = rewriter.fact(source).dims();
    if (from == dims) return source;
    if (const auto target = ConstantTarget(from, dims)) {
      return rewriter.Emit(ops::ReshapeOp{},
                           {source, rewriter.Integers(*target)});
    }
  }
  const ValueId target = EmitExtents(rewriter, dims, value, listed);
  if (target == kNoValue) return kNoValue;
  return rewriter.Emit(ops::ReshapeOp{.allowzero = true}, {viewed, target});
}

}  // namespace

bool FollowFromShape(const Dims& dims, const Fact& value) {
  return value.type.is_tensor() && value.shape &&
         std::ranges::all_of(dims, [&](Dim dim) {
           return dim.is_number() || FindMultiple(value.dims(), dim);
         });
}

ValueId EmitExtents(Rewriter& rewriter, const Dims& dims, ValueId value,
                    ValueId listed) {
  const Dims elements = rewriter.fact(listed).elements.value_or(Dims());
  ValueId shape = kNoValue;
  ValueIds pieces;
  for (const Dim dim : dims) {
    if (dim.is_number()) {
      pieces.push_back(rewriter.Integers({dim.number()}));
    } else if (const auto given = FindMultiple(elements, dim)) {
      pieces.push_back(EmitMultiple(rewriter, listed, *given));
    } else if (const auto own =
                   FindMultiple(rewriter.fact(value).dims(), dim)) {
      if (shape == kNoValue) shape = rewriter.Emit(ops::ShapeOp{}, {value});
      pieces.push_back(EmitMultiple(rewriter, shape, *own));
    } else {
      return kNoValue;
    }
  }
  return pieces.size() == 1 ? pieces[0]
                            : rewriter.Emit(ops::ConcatOp{.axis = 0}, pieces);
}

ValueId ReshapeTo(const ir::Graph& graph, Rewriter& rewriter, ValueId value,
                  const Dims& dims, ValueId listed) {
  // In a target, an extent of 0 would copy another.
  if (!rewriter.fact(value).shape || std::ranges::count(dims, Dim(0)) > 0 ||
      std::ssize(dims) > graph.limits().rank)
    return kNoValue;
  const ValueId result =
      EmitReshape(rewriter, Viewed(graph, value), value, dims, listed);
  return rewriter.fact(result).shape == dims ? result : kNoValue;
}

}  // namespace tenon::passes
