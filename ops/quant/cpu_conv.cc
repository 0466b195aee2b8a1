#include "ops/quant/cpu_conv.h"

#include <algorithm>
#include <cstddef>

#include "ops/core/window/window_of.h"

namespace tenon::ops {

bool IntegerConvolution::IsSymmetric(const Fact& w, const Fact* zero_point) {
  const bool is_signed = w.type.element == ElementType::kInt8;
  if (zero_point == nullptr) return is_signed;
  if (!zero_point->constant) return false;
  const Tensor& values = *zero_point->constant;
  return std::count(values.raw(), values.raw() + values.size(),
                    is_signed ? std::byte{0} : std::byte{128}) == values.size();
}

cpu::WeightLayout IntegerConvolution::LayoutOf(const Shape& w,
                                               int64_t groups) const {
  const auto layout = cpu::WeightLayout::OfFilters(
      groups, w[0] / groups, w[1], Product(w.slice(2)), w.back());
  return merges_groups_ ? layout.WithGroupsMerged() : layout;
}

IntegerConvolution::Plan IntegerConvolution::Reshape(
    const QuantizedOperands& operands, const SlidingWindow& window,
    int64_t groups, const KernelCall& call) const {
  const Shape& w = operands.right.values.shape();
  const cpu::IntegerConv conv = {
      WindowOf(window, w.slice(2), operands.left.values.shape(),
               operands.y.shape()),
      LayoutOf(w, groups)};
  return {operands_.MakePlan(operands, {1}, {w[0]}, conv.layout,
                             conv.ScratchBytes(call.pool.threads())),
          conv};
}

void IntegerConvolution::Run(const QuantizedOperands& operands,
                             const Plan& plan, const KernelCall& call) const {
  auto [x, zero_point, w, output] = operands_.Prepare(operands, plan, call);
  output.stride = operands.y.shape().back();
  output.rows_share_scale = true;
  plan.conv.Run(x, *zero_point, w, output, call.scratch, call.pool);
}

}  // namespace tenon::ops
