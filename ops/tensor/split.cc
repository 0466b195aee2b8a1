#include <utility>

#include "ops/tensor/cast_op.h"
#include "ops/tensor/split_op.h"

namespace tenon::ops {
namespace {

Result<Dims> StatedParts(const Fact& split, Dim extent, int64_t count) {
  if (Conflict(split.dims()[0], count)) {
    return Invalid("split has ", split.dims()[0], " extents for ", count,
                   " outputs");
  }
  Dims parts = split.Integers().value_or(Dims(count, Dim::Unknown()));
  Dim total = 0;
  for (const Dim part : parts) {
    if (IsNegative(part)) {
      return Invalid("split ", parts, " has a negative extent");
    }
    total = total + part;
  }
  if (Conflict(total, extent)) {
    return Invalid("split ", parts, " does not add up to ", extent);
  }
  return parts;
}

Result<Dims> EqualParts(Dim extent, int64_t count, bool may_fall_short) {
  const Dim share = FloorDivide(extent, count);
  if (share * count == extent) return Dims(count, share);
  if (!may_fall_short) {
    if (!extent.is_number()) return Dims(count, share);
    return Invalid("cannot split ", extent, " into ", count, " equal parts");
  }
  Dims parts(count, CeilDivide(extent, count));
  for (int64_t i = 1; i < count; ++i) {
    parts[i] = Min(parts[0], Max(extent - parts[0] * i, 0));
  }
  return parts;
}

Result<Dims> Parts(const Infer<SplitOp>& node, Dim extent) {
  const int64_t count = std::ssize(node.out.outputs);
  const std::optional<int64_t> declared = node.op.num_outputs;
  if (declared && declared != count) {
    return Invalid("num_outputs is ", *declared, ", but there are ", count,
                   " outputs");
  }
  // Exporters also write an empty list for none.
  const Fact* split = node.in.split;
  if (split == nullptr || split->dims()[0] == 0) {
    return EqualParts(extent, count, /*may_fall_short=*/declared.has_value());
  }
  if (declared) return Invalid("give either split or num_outputs, not both");
  return StatedParts(*split, extent, count);
}

}  // namespace

Status InferSplit(const Infer<SplitOp>& node) {
  Dims shape = node.in.input.dims();
  const size_t axis = node.op.axis.In(shape.size());
  TENON_ASSIGN(const Dims parts, Parts(node, shape[axis]));
  for (size_t i = 0; i < parts.size(); ++i) {
    shape[axis] = parts[i];
    node.out.outputs[i].shape = shape;
  }
  return Ok();
}

Result<ValueIds> CastSplitExtents(Draft node, Rewriter& rewriter) {
  if (node.input(1) == kNoValue) return rewriter.Finish(std::move(node));
  const auto* axis = node.attributes.Find<int64_t>("axis");
  const ValueId split =
      rewriter.Emit(CastOp{.to = ElementType::kInt64}, {node.inputs[1]});
  return rewriter.Emit(SplitOp{.axis = axis != nullptr ? *axis : 0},
                       {node.inputs[0], split}, node.wanted);
}

}  // namespace tenon::ops
