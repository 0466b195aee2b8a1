#include "frontend/passes/allow_winograd.h"

#include <cmath>
#include <set>

#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_conv_op.h"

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

}  // namespace

Status AllowWinograd(ir::Graph& graph, const PassContext& context) {
  const Pattern filters = AnyConstant();
  const Pattern conv = Is<ops::ChannelLastConvOp>(Any(), filters);
  const auto rewrite = [=](const Match& match, Rewriter& rewriter) {
    ops::ChannelLastConvOp op = match.op<ops::ChannelLastConvOp>(conv);
    if (op.winograd || !LookTrained(*match.fact(filters).constant))
      return kNoValue;
    op.winograd = true;
    return rewriter.Emit(op, match.node(conv).inputs);
  };
  return ApplyRules(graph, context, {{conv, rewrite}});
}

}  // namespace tenon::passes
