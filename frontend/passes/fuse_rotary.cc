#include "frontend/passes/fuse_rotary.h"

#include <optional>
#include "frontend/passes/pattern.h"
#include "ops/core/relations.h"
#include "ops/fused/rotate_halves_op.h"
#include "ops/math/neg_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/slice_op.h"

namespace tenon::passes {
namespace {

// Whether a Slice is known to take the half of the last axis from `start` on.
bool TakesHalf(const ir::Node& slice, const Dims& shape, int64_t start,
               const Rewriter& rewriter) {
  const auto holds = [&](size_t input, int64_t number) {
    return slice.input(input) != kNoValue &&
           KnownIntegers(rewriter.fact(slice.inputs[input])) == Shape{number};
  };
  const std::optional<Dims>& taken = rewriter.fact(slice.outputs[0]).shape;
  return taken && taken->back() * 2 == shape.back() && holds(1, start) &&
         (holds(3, -1) || holds(3, std::ssize(shape) - 1)) &&
         (slice.input(4) == kNoValue || holds(4, 1));
}

}  // namespace

Status FuseRotary(ir::Graph& graph, const PassContext& context) {
  const Pattern x = Any(), cos = Any(), sin = Any();
  const Pattern first = Is<ops::SliceOp>(x), second = Is<ops::SliceOp>(x);
  const Pattern turned = Is<ops::ConcatOp>(Is<ops::NegOp>(second), first);
  const auto rewrite = [=](const Match& match, Rewriter& rewriter) {
    const std::optional<Dims>& shape = match.fact(x).shape;
    const ElementType type = match.fact(x).type.element;
    if (!IsFloat(type) || BitsOf(type) < 16 || BitsOf(type) > 32 || !shape ||
        shape->empty() || !shape->back().is_number())
      return kNoValue;
    const auto has_rows_of_x = [&](const Pattern& each) {
      const std::optional<Dims>& own = match.fact(each).shape;
      return own && !own->empty() && own->back() == shape->back();
    };
    if (!has_rows_of_x(cos) || !has_rows_of_x(sin) || !has_rows_of_x(turned) ||
        match.node(turned).inputs.size() != 2 ||
        !TakesHalf(match.node(first), *shape, 0, rewriter) ||
        !TakesHalf(match.node(second), *shape, shape->back().number() / 2,
                   rewriter))
      return kNoValue;
    return rewriter.Emit(ops::RotateHalvesOp{},
                         {match[x], match[cos], match[sin]});
  };
  return ApplyRules(graph, context, {{x * cos + turned * sin, rewrite}});
}

}  // namespace tenon::passes
