#include <algorithm>

#include "ops/signal/dft_op.h"
#include "ops/signal/signal_shape.h"

namespace tenon::ops {
namespace {

// The extent of the output along the axis, given that of the input.
Result<Dim> OutputExtent(const Infer<DFTOp>& node, Dim extent) {
  const bool to_real = node.op.onesided && node.op.inverse;
  Dim length = to_real ? (extent - 1) * 2 : extent;
  if (node.in.dft_length != nullptr) {
    TENON_ASSIGN(length, StatedInteger("dft_length", *node.in.dft_length, 1));
  }
  if (!node.op.onesided) return length;
  if (length.is_number() && length.number() < 1) {
    return Invalid("an axis of extent ", extent,
                   " is too short for a one-sided transform");
  }
  return to_real ? length : OneSidedBins(length);
}

}  // namespace

Status InferDFT(const Infer<DFTOp>& node) {
  Dims shape = node.in.input.dims();
  TENON_TRY(CheckParts(shape.back()));
  if (node.op.onesided && Conflict(shape.back(), node.op.inverse ? 2 : 1)) {
    return Invalid(node.op.inverse
                       ? "a one-sided inverse needs a complex input"
                       : "a one-sided transform needs a real input");
  }
  shape.back() = node.op.onesided && node.op.inverse ? 1 : 2;

  Dim axis = kDefaultDftAxis;
  if (node.in.axis != nullptr) {
    TENON_ASSIGN(axis, StatedInteger("axis", *node.in.axis));
  }
  if (axis.is_number()) {
    TENON_ASSIGN(const size_t index, ResolveAxis(axis.number(), shape.size()));
    if (index + 1 == shape.size()) {
      return Invalid("axis ", axis, " is that of the real and imaginary parts");
    }
    TENON_ASSIGN(shape[index], OutputExtent(node, shape[index]));
  } else if (node.op.onesided || node.in.dft_length != nullptr) {
    std::fill(shape.begin(), shape.end() - 1, Dim::Unknown());
  }
  node.out.output.shape = shape;
  return Ok();
}

}  // namespace tenon::ops
