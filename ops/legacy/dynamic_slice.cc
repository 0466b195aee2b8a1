#include "ops/legacy/dynamic_slice_op.h"
#include "ops/tensor/slice_op.h"

namespace tenon::ops {

Status InferDynamicSlice(const Infer<DynamicSliceOp>& node) {
  const SliceOp standard;
  return SliceOp::kBehavior.relation(&standard, node);
}

Result<ValueIds> ExpandDynamicSlice(const Expansion<DynamicSliceOp>& node,
                                    Rewriter& rewriter) {
  const auto& in = node.in;
  return ValueIds{
      rewriter.Emit(SliceOp{}, {in.data, in.starts, in.ends, OrNone(in.axes)})};
}

}  // namespace tenon::ops
