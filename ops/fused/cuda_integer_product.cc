#include "ops/fused/cuda_integer_product.h"

namespace tenon::ops {

CudaIntegerProduct::Parameter::Parameter(const Tensor* tensor,
                                         const Shape& lines,
                                         ScratchLayout& scratch) {
  if (tensor == nullptr || tensor->size() <= 1 ||
      tensor->size() == Product(lines))
    return;
  Shape shape = ParameterShape(tensor, lines);
  while (shape.size() < lines.size()) shape.insert(0, 1);
  Shape strides = Strides(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) strides[axis] = 0;
  }
  spread_.emplace(lines, strides, SizeOf(tensor->type()));
  dense_ = scratch.AddBytes(Product(lines) * SizeOf(tensor->type()));
}

Result<cuda::LineValues> CudaIntegerProduct::Parameter::Read(
    const Tensor* tensor, const KernelCall& call) const {
  if (tensor == nullptr) return cuda::LineValues{};
  if (spread_)
    TENON_TRY(
        spread_->Run(tensor->raw(), dense_.In(call.scratch), call.stream));
  return cuda::LineValues{spread_ ? dense_.In(call.scratch) : tensor->raw(),
                          tensor->type(), tensor->size() > 1};
}

Status CudaIntegerProduct::PackConstant(const KernelSetup& setup,
                                        const Fact& right,
                                        const cuda::IntegerWeights& layout) {
  const auto pack = [&]() -> Result<Buffer> {
    TENON_ASSIGN(
        const Tensor packed,
        layout.PackAndUpload(*right.constant, setup.device, setup.pool));
    return packed.owner();
  };
  const PackFormat format = {
      "integers on the GPU",
      {layout.matrices, layout.column_stride, layout.is_depthwise}};
  TENON_ASSIGN(packed_, setup.Pack({&right}, format, pack));
  return Ok();
}

CudaIntegerProduct::Plan CudaIntegerProduct::MakePlan(
    const cuda::IntegerProduct& product, const QuantizedOperands& operands,
    const Shape& left_lines, const Shape& right_lines) const {
  ScratchLayout scratch;
  return {product,
          scratch.AddBytes(product.scratch_bytes),
          scratch.AddBytes(
              packed_ || has_floats_ ? 0 : product.weights.packed_bytes()),
          {operands.left.scale, left_lines, scratch},
          {operands.left.zero_point, left_lines, scratch},
          {operands.right.scale, right_lines, scratch},
          {operands.right.zero_point, right_lines, scratch},
          scratch.bytes()};
}

Status CudaIntegerProduct::Multiply(const QuantizedOperands& operands,
                                    const Plan& plan,
                                    const KernelCall& call) const {
  const QuantizedTensor &left = operands.left, &right = operands.right;
  cuda::IntegerOperands all = {
      .a = {left.values.raw(), left.values.type()},
      .b = {packed_ ? packed_.get() : right.values.raw(), right.values.type()},
      .bias =
          operands.bias != nullptr ? operands.bias->data<int32_t>() : nullptr,
      .y = operands.y,
      .y_scale = operands.y_scale,
      .y_zero_point = operands.y_zero_point,
      .epilogue = operands.epilogue};
  TENON_ASSIGN(all.a.scales, plan.left_scales.Read(left.scale, call));
  TENON_ASSIGN(all.a.zero_points,
               plan.left_zero_points.Read(left.zero_point, call));
  TENON_ASSIGN(all.b.scales, plan.right_scales.Read(right.scale, call));
  TENON_ASSIGN(all.b.zero_points,
               plan.right_zero_points.Read(right.zero_point, call));
  if (has_floats_) return plan.product.RunOnFloats(all, call.stream);
  if (!packed_) {
    std::byte* const packed = plan.packed.In(call.scratch);
    TENON_TRY(plan.product.weights.Pack(right.values, packed, call.stream));
    all.b.data = packed;
  }
  return plan.product.Run(all, plan.product_scratch.In(call.scratch),
                          call.stream);
}

}  // namespace tenon::ops
