#include "frontend/passes/regrouping.h"

#include <algorithm>
#include <cstdint>

#include "ops/shape/reshape_op.h"

namespace tenon::passes {
namespace {

// Walks along a shape, and takes factors off its extents.
struct FactorCursor {
  // False at the end of the shape.
  bool FindFactor() {
    while (rest == 1 && axis + 1 < std::ssize(dims)) rest = dims[++axis];
    return rest != 1;
  }

  bool HasFactor(Dim factor) const {
    return FloorDivide(rest, factor) * factor == rest;
  }

  const Dims& dims;
  int64_t axis = -1;
  Dim rest = 1;
};

// Where one open extent stands against several, and all others agree, a Reshape
// succeeds only if it is their product. This writes it as that.
void EquateRemainders(Dims& a, Dims& b) {
  Dims& shorter = a.size() < b.size() ? a : b;
  const Dims& longer = a.size() < b.size() ? b : a;
  const size_t axis =
      std::ranges::mismatch(shorter, longer).in1 - shorter.begin();
  if (axis == shorter.size() || shorter[axis].is_number()) return;
  const size_t end = axis + 1 + longer.size() - shorter.size();
  if (std::ranges::equal(shorter.slice(axis + 1), longer.slice(end)))
    shorter[axis] = Product(longer.slice(axis, end));
}

Shape FactorsInOrder(const Shape& axes, const Shape& order) {
  Shape factors;
  for (const int64_t axis : order) {
    for (int64_t factor = 0; factor < std::ssize(axes); ++factor) {
      if (axes[factor] == axis) factors.push_back(factor);
    }
  }
  return factors;
}

// An axis of extent 1 may lie anywhere. It goes where images tend to have it: a
// batch stays first, and any other stays before the next axis, or else after
// the previous one.
void PlaceUnitAxes(int64_t rank, Shape& order) {
  const auto position = [&](int64_t axis) {
    return std::ranges::find(order, axis) - order.begin();
  };
  const int64_t last = order.empty() ? -1 : std::ranges::max(order);
  for (int64_t axis = last - 1; axis >= 0; --axis) {
    if (std::ranges::count(order, axis) == 0)
      order.insert(axis == 0 ? 0 : position(axis + 1), axis);
  }
  for (int64_t axis = last + 1; axis < rank; ++axis)
    order.insert(axis == 0 ? 0 : position(axis - 1) + 1, axis);
}

std::optional<Shape> OrderOfFactors(const Shape& factors, const Shape& axes,
                                    size_t rank) {
  Shape order;
  for (const int64_t factor : factors) {
    if (std::ranges::count(order, axes[factor]) == 0)
      order.push_back(axes[factor]);
  }
  if (FactorsInOrder(axes, order) != factors) return std::nullopt;
  PlaceUnitAxes(static_cast<int64_t>(rank), order);
  return order;
}

}  // namespace

std::optional<Regrouping> Regrouping::Of(const ir::Graph& graph,
                                         const ir::Node& view) {
  const Fact& input = graph.fact(view.inputs[0]);
  const Fact& output = graph.fact(view.outputs[0]);
  if (!input.shape || !output.shape) return std::nullopt;
  Regrouping result;
  result.input_rank_ = input.rank();
  result.output_rank_ = output.rank();
  Dims input_dims = input.dims(), output_dims = output.dims();
  const auto* reshape = view.op.As<ops::ReshapeOp>();
  result.rests_on_target_ =
      reshape != nullptr && reshape->allowzero && input.size() != output.size();
  if (result.rests_on_target_) EquateRemainders(input_dims, output_dims);
  FactorCursor from = {input_dims}, to = {output_dims};
  while (from.FindFactor()) {
    if (!to.FindFactor() || from.rest == 0 || to.rest == 0) return std::nullopt;
    const Dim factor = to.HasFactor(from.rest) ? from.rest : to.rest;
    if (!from.HasFactor(factor)) return std::nullopt;
    result.factors_.push_back(factor);
    result.input_axes_.push_back(from.axis);
    result.output_axes_.push_back(to.axis);
    from.rest = FloorDivide(from.rest, factor);
    to.rest = FloorDivide(to.rest, factor);
  }
  return to.FindFactor() ? std::nullopt : std::optional(result);
}

Shape Regrouping::FactorsOfInput(const Shape& order) const {
  return FactorsInOrder(input_axes_, order);
}

Shape Regrouping::FactorsOfOutput(const Shape& order) const {
  return FactorsInOrder(output_axes_, order);
}

std::optional<Shape> Regrouping::OutputOrder(const Shape& input_order) const {
  return OrderOfFactors(FactorsOfInput(input_order), output_axes_,
                        output_rank_);
}

std::optional<Shape> Regrouping::InputOrder(const Shape& output_order) const {
  return OrderOfFactors(FactorsOfOutput(output_order), input_axes_,
                        input_rank_);
}

}  // namespace tenon::passes
