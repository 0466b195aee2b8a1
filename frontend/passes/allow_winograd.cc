#include "frontend/passes/allow_winograd.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/winograd_conv_op.h"

namespace tenon::passes {
namespace {

bool LookTrained(const Tensor& filters) {
  constexpr size_t kFewestFractions = 32;
  if (filters.type() != ElementType::kFloat32) return false;
  std::set<float> fractions;
  for (const float weight : filters.values<float>()) {
    if (std::trunc(std::abs(weight)) < std::abs(weight))
      fractions.insert(weight);
    if (fractions.size() == kFewestFractions) return true;
  }
  return false;
}

// The kernel decides by the images' size. This spares the programs in which no
// size could pay from linking the method.
bool MayPay(const ops::ChannelLastConvOp& op, const Shape& filters) {
  constexpr int64_t kFewestChannels = 16;
  const std::vector<int64_t>& strides = op.window.strides;
  return op.group == 1 && (strides.empty() || strides.back() == 1) &&
         filters.size() >= 3 && filters.back() >= 3 &&
         std::min(filters[0], filters[1]) >= kFewestChannels;
}

}  // namespace

Status AllowWinograd(ir::Graph& graph, const PassContext& context) {
  const Pattern filters = AnyConstant();
  const Pattern conv = Is<ops::ChannelLastConvOp>(Any(), filters);
  const auto rewrite = [=](const Match& match, Rewriter& rewriter) {
    const auto& op = match.op<ops::ChannelLastConvOp>(conv);
    const Tensor& weights = *match.fact(filters).constant;
    if (!MayPay(op, weights.shape()) || !LookTrained(weights)) return kNoValue;
    return rewriter.Emit(
        ops::WinogradConvOp{.window = op.window, .activation = op.activation},
        match.node(conv).inputs);
  };
  return ApplyRules(graph, context, {{conv, rewrite}});
}

}  // namespace tenon::passes
