#include "ops/quant/cpu_operands.h"

#include <algorithm>

#include "ops/cpu/convert/convert.h"
#include "ops/cpu/convert/number_in.h"

namespace tenon::ops {
namespace {

cpu::ByteArray BytesOf(const Tensor& tensor) {
  return {reinterpret_cast<const uint8_t*>(tensor.raw()),
          tensor.type() == ElementType::kInt8};
}

void Spread(const Tensor& parameter, const cpu::Broadcast& broadcast,
            float* dense, ThreadPool& pool) {
  const ElementType type = parameter.type();
  broadcast.ForEachRun({{parameter.raw(), SizeOf(type)}}, cpu::kCheapGrain,
                       pool, [&](const cpu::Broadcast::Run& run) {
                         float* const first = dense + run.position;
                         cpu::Convert(type, run.inputs[0],
                                      ElementType::kFloat32, first,
                                      run.varies[0] ? run.count : 1);
                         if (!run.varies[0])
                           std::fill_n(first + 1, run.count - 1, *first);
                       });
}

}  // namespace

LineParameters::LineParameters(const QuantizedTensor& operand,
                               const Shape& lines, ScratchLayout& scratch)
    : count_(Product(lines)),
      dense_{scratch.AddBytes(2 * count_ * sizeof(float)).offset},
      scales_(lines, {ParameterShape(operand.scale, lines)}),
      zero_points_(lines, {ParameterShape(operand.zero_point, lines)}) {}

const float* LineParameters::Scales(const QuantizedTensor& operand,
                                    const KernelCall& call) const {
  if (operand.scale == nullptr) return nullptr;
  float* const dense = dense_.In(call.scratch);
  Spread(*operand.scale, scales_, dense, call.pool);
  return dense;
}

const float* LineParameters::ZeroPoints(const QuantizedTensor& operand,
                                        const KernelCall& call) const {
  float* const dense = dense_.In(call.scratch) + count_;
  if (operand.zero_point == nullptr) {
    std::fill_n(dense, count_, 0);
  } else {
    Spread(*operand.zero_point, zero_points_, dense, call.pool);
  }
  return dense;
}

Status IntegerOperands::PackConstant(const KernelSetup& setup,
                                     const Fact& right,
                                     const cpu::WeightLayout& layout) {
  const auto fill = [&](std::byte* packed) {
    cpu::PackWeights(layout, BytesOf(*right.constant),
                     reinterpret_cast<int8_t*>(packed), setup.pool);
  };
  TENON_ASSIGN(packed_, setup.Pack({&right},
                                   {"integers",
                                    {layout.of_filters * layout.merged,
                                     layout.matrices, layout.segment_runs}},
                                   layout.packed_bytes(), fill));
  return Ok();
}

IntegerOperands::Plan IntegerOperands::MakePlan(
    const QuantizedOperands& operands, const Shape& left_lines,
    const Shape& right_lines, const cpu::WeightLayout& layout,
    uint64_t scratch_bytes) const {
  ScratchLayout scratch;
  scratch.AddBytes(scratch_bytes);
  const LineParameters left(operands.left, left_lines, scratch);
  const LineParameters right(operands.right, right_lines, scratch);
  const auto packed = scratch.AddBytes(packed_ ? 0 : layout.packed_bytes());
  return {scratch.bytes(), left, right, layout, packed};
}

IntegerOperands::Prepared IntegerOperands::Prepare(
    const QuantizedOperands& operands, const Plan& plan,
    const KernelCall& call) const {
  const cpu::ByteArray right = BytesOf(operands.right.values);
  auto* const packed = reinterpret_cast<int8_t*>(
      packed_ ? packed_.get() : plan.packed.In(call.scratch));
  if (!packed_) cpu::PackWeights(plan.layout, right, packed, call.pool);

  cpu::IntegerOutput output = {
      .type = operands.y.type(),
      .data = operands.y.mutable_raw(),
      .row_scales = plan.left.Scales(operands.left, call),
      .column_scales = plan.right.Scales(operands.right, call),
      .epilogue = operands.epilogue};
  if (operands.bias != nullptr) output.bias = operands.bias->data<int32_t>();
  if (operands.y_scale != nullptr) {
    output.scale = cpu::NumberIn<float>(*operands.y_scale);
    output.zero_point = cpu::NumberIn<float>(*operands.y_zero_point);
  }
  return {
      BytesOf(operands.left.values),
      plan.left.ZeroPoints(operands.left, call),
      {packed, plan.right.ZeroPoints(operands.right, call), right.is_signed},
      output};
}

}  // namespace tenon::ops
