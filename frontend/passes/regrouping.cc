#include "frontend/passes/regrouping.h"

#include <algorithm>
#include <cstdint>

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

std::optional<Regrouping> Regrouping::Of(const Fact& input,
                                         const Fact& output) {
  if (!input.shape || !output.shape) return std::nullopt;
  Regrouping result;
  result.input_rank_ = input.rank();
  result.output_rank_ = output.rank();
  FactorCursor from = {input.dims()}, to = {output.dims()};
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
