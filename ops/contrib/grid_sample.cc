#include "ops/contrib/grid_sample_op.h"
#include "ops/image/grid_sample_op.h"

namespace tenon::ops {

namespace {

// Both specs list the modes in one order.
ops::GridSampleOp StandardOf(const domain_com_microsoft::GridSampleOp& op) {
  using Standard = ops::GridSampleOp;
  return {.mode = static_cast<Standard::Mode>(op.mode),
          .padding_mode = static_cast<Standard::PaddingMode>(op.padding_mode),
          .align_corners = op.align_corners};
}

}  // namespace

Status InferGridSample(const Infer<domain_com_microsoft::GridSampleOp>& node) {
  const ops::GridSampleOp standard = StandardOf(node.op);
  return ops::GridSampleOp::kBehavior.relation(&standard, node);
}

Result<ValueIds> ExpandGridSample(
    const Expansion<domain_com_microsoft::GridSampleOp>& node,
    Rewriter& rewriter) {
  return ValueIds{
      rewriter.Emit(StandardOf(node.op), {node.in.x, node.in.grid})};
}

}  // namespace tenon::ops
