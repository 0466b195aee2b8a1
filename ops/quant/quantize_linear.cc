#include "ops/quant/granularity.h"
#include "ops/quant/quantize_linear_op.h"

namespace tenon::ops {
namespace {

Status CheckPrecision(ElementType precision) {
  using enum ElementType;
  for (const ElementType allowed : {kUndefined, kFloat16, kBFloat16, kFloat32,
                                    kFloat64, kFloat8E8M0, kInt32}) {
    if (precision == allowed) return Ok();
  }
  return Invalid("cannot divide in the precision of ", precision);
}

}  // namespace

Status InferQuantizeLinear(const Infer<QuantizeLinearOp>& node) {
  const auto stated = static_cast<ElementType>(node.op.output_dtype);
  const bool is_stated = stated != ElementType::kUndefined;
  ElementType type = is_stated ? stated : ElementType::kUint8;
  if (const Fact* zero_point = node.in.y_zero_point) {
    type = zero_point->type.element;
    if (is_stated && stated != type) {
      return Invalid("output_dtype is ", stated, ", but the zero point is ",
                     type);
    }
  }
  node.out.y.type = {type};
  node.out.y.shape = node.in.x.shape;
  TENON_TRY(CheckPrecision(static_cast<ElementType>(node.op.precision)));
  return CheckGranularity(node.in.x, node.in.y_scale, node.in.y_zero_point,
                          node.op.axis, node.op.block_size);
}

// With one scale, the axis plays no part.
bool PermuteQuantizeLinear(const Permuting<QuantizeLinearOp>& node,
                           Rewriter& rewriter) {
  return rewriter.fact(node.in.y_scale).size() == 1 && node.op.block_size == 0;
}

}  // namespace tenon::ops
