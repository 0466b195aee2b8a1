#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <optional>

#include "ops/core/one_element.h"
#include "ops/tensor/range_op.h"

namespace tenon::ops {
namespace {

// Nothing for a 16-bit float, which is widened before any kernel runs.
std::optional<double> KnownFloat(const Fact& input) {
  if (!input.constant || IsNarrowFloat(input.type.element)) return std::nullopt;
  return input.type.element == ElementType::kFloat32
             ? *input.constant->data<float>()
             : *input.constant->data<double>();
}

Result<Dim> CountFloats(const Infer<RangeOp>& node) {
  const std::optional<double> start = KnownFloat(node.in.start);
  const std::optional<double> limit = KnownFloat(node.in.limit);
  const std::optional<double> delta = KnownFloat(node.in.delta);
  if (delta == 0.0) return Invalid("delta is 0");
  if (!start || !limit || !delta) return Dim::Unknown();
  double distance = *limit - *start;
  // ONNX's shape inference subtracts in the element's own type.
  if (node.in.start.type.element == ElementType::kFloat32 &&
      std::abs(distance) <= FLT_MAX)
    distance = static_cast<float>(distance);
  const double count = std::ceil(distance / *delta);
  if (std::isnan(count) || count >= 0x1p63) {
    return Invalid("cannot count from ", *start, " to ", *limit, " by ",
                   *delta);
  }
  return static_cast<int64_t>(std::max(count, 0.0));
}

// Unsigned, because the distance between two int64 may not fit in a third.
Result<Dim> CountSteps(int64_t low, int64_t high, uint64_t step) {
  if (high <= low) return 0;
  const uint64_t distance =
      static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
  const uint64_t count = (distance - 1) / step + 1;
  if (count > INT64_MAX) return Invalid(count, " elements are too many");
  return static_cast<int64_t>(count);
}

Result<Dim> CountIntegers(const Infer<RangeOp>& node) {
  const Dim delta = OnlyInteger(node.in.delta);
  if (delta == 0) return Invalid("delta is 0");
  if (!delta.is_number()) return Dim::Unknown();
  const bool rises = delta.number() > 0;
  const Dim low = OnlyInteger(rises ? node.in.start : node.in.limit);
  const Dim high = OnlyInteger(rises ? node.in.limit : node.in.start);
  if (low.is_number() && high.is_number()) {
    const auto bits = static_cast<uint64_t>(delta.number());
    return CountSteps(low.number(), high.number(), rises ? bits : -bits);
  }
  return CeilDivide(Max(high - low, 0), rises ? delta : 0 - delta);
}

}  // namespace

Status InferRange(const Infer<RangeOp>& node) {
  TENON_TRY(CheckOneElement("start", &node.in.start));
  TENON_TRY(CheckOneElement("limit", &node.in.limit));
  TENON_TRY(CheckOneElement("delta", &node.in.delta));
  TENON_ASSIGN(const Dim count, IsFloat(node.in.start.type.element)
                                    ? CountFloats(node)
                                    : CountIntegers(node));
  node.out.output.shape = Dims{count};
  return Ok();
}

std::optional<Dims> RangeElements(const Infer<RangeOp>& node) {
  Dims elements(node.out.output.dims()[0].number());
  Dim next = OnlyInteger(node.in.start);
  for (Dim& element : elements) {
    element = next;
    next = next + OnlyInteger(node.in.delta);
  }
  return elements;
}

}  // namespace tenon::ops
