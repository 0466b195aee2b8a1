#include <cstdint>
#include <optional>
#include <utility>

#include "ops/core/one_element.h"
#include "ops/index/one_hot_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::ops {
namespace {

// Nothing for a 16-bit float, which is widened before any kernel runs. A
// float64 is exact for any depth that fits in memory.
std::optional<double> UnsignedOrFloat(const Tensor& depth) {
  switch (depth.type()) {
    case ElementType::kUint8:
      return *depth.data<uint8_t>();
    case ElementType::kUint16:
      return *depth.data<uint16_t>();
    case ElementType::kUint32:
      return *depth.data<uint32_t>();
    case ElementType::kUint64:
      return static_cast<double>(*depth.data<uint64_t>());
    case ElementType::kFloat32:
      return *depth.data<float>();
    case ElementType::kFloat64:
      return *depth.data<double>();
    default:
      return std::nullopt;
  }
}

Result<Dim> CountClasses(const Fact& depth) {
  TENON_TRY(CheckOneElement("depth", &depth));
  const std::optional<double> number =
      depth.constant ? UnsignedOrFloat(*depth.constant) : std::nullopt;
  if (number) {
    if (*number > -1 && *number < 0x1p63) return static_cast<int64_t>(*number);
    return Invalid("depth cannot be ", *number);
  }
  const Dim count = OnlyInteger(depth);
  if (IsNegative(count)) {
    return Invalid("depth cannot be ", count);
  }
  return count;
}

}  // namespace

Status InferOneHot(const Infer<OneHotOp>& node) {
  if (Conflict(node.in.values.dims()[0], 2)) {
    return Invalid("values must have 2 elements, not ",
                   node.in.values.dims()[0]);
  }
  Dims& shape = node.out.output.shape.emplace(node.in.indices.dims());
  TENON_ASSIGN(const size_t axis, ResolveAxis(node.op.axis, shape.size() + 1));
  TENON_ASSIGN(const Dim classes, CountClasses(node.in.depth));
  shape.insert(axis, classes);
  return Ok();
}

// As a uint64, a negative index is beyond any depth.
Result<ValueIds> PutNegativesOutOfRange(Draft node, Rewriter& rewriter) {
  ValueId& indices = node.inputs[0];
  indices = rewriter.Emit(CastOp{.to = ElementType::kUint64}, {indices});
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops
