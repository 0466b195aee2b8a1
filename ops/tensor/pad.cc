#include "ops/core/one_element.h"
#include "ops/tensor/listed_axes.h"
#include "ops/tensor/pad_op.h"

namespace tenon::ops {
namespace {

// Every mode but `constant` fills from the elements that are not cut off.
Status CheckSomethingIsLeft(const Dims& data, const Dims& left,
                            const Dims& padded) {
  if (!Conflict(Product(padded), 0)) return Ok();
  for (size_t axis = 0; axis < left.size(); ++axis) {
    if (left[axis] == 0 || IsNegative(left[axis])) {
      return Invalid("axis ", axis, " of ", data,
                     " has no element left to pad with");
    }
  }
  return Ok();
}

}  // namespace

Status InferPad(const Infer<PadOp>& node) {
  const bool is_constant = node.op.mode == PadOp::Mode::kConstant;
  if (is_constant) {
    TENON_TRY(CheckOneElement("constant_value", node.in.constant_value));
  }
  const Dims& data = node.in.data.dims();
  std::optional<Shape> stated;
  if (node.in.axes != nullptr) {
    stated = KnownIntegers(*node.in.axes);
    node.out.output.shape = Dims(data.size(), Dim::Unknown());
    if (!stated) return Ok();
  }
  TENON_ASSIGN(const Shape axes, ListedAxes(stated, data.size()));
  const int64_t count = std::ssize(axes);
  if (Conflict(node.in.pads.dims()[0], 2 * count)) {
    return Invalid(count, " axes need ", 2 * count, " pads, not ",
                   node.in.pads.dims()[0]);
  }
  const Dims pads =
      node.in.pads.Integers().value_or(Dims(2 * count, Dim::Unknown()));

  Dims& padded = node.out.output.shape.emplace(data);
  Dims left = data;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t axis = axes[i];
    const Dim before = pads[i];
    const Dim after = pads[count + i];
    padded[axis] = data[axis] + (before + after);
    left[axis] = data[axis] + Min(before, 0) + Min(after, 0);
    if (IsNegative(padded[axis])) {
      return Invalid("pads ", pads, " remove more than axis ", axis, " of ",
                     data, " has");
    }
  }
  return is_constant ? Ok() : CheckSomethingIsLeft(data, left, padded);
}

bool PermutePad(const Permuting<PadOp>& node, Rewriter& rewriter) {
  return PermuteAxesInput(node.in.axes, std::ssize(node.perm), node.perm,
                          rewriter);
}

}  // namespace tenon::ops
