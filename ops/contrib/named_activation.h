// The activation that FusedConv and FusedGemm name in an attribute.

#ifndef TENON_OPS_CONTRIB_NAMED_ACTIVATION_H_
#define TENON_OPS_CONTRIB_NAMED_ACTIVATION_H_

#include <span>
#include <string_view>

#include "ops/contrib/scalar_like.h"
#include "ops/core/definition.h"
#include "ops/math/clip_op.h"
#include "ops/math/elu_op.h"
#include "ops/math/hard_sigmoid_op.h"
#include "ops/math/hard_swish_op.h"
#include "ops/math/leaky_relu_op.h"
#include "ops/math/relu_op.h"
#include "ops/math/selu_op.h"
#include "ops/math/sigmoid_op.h"
#include "ops/math/softplus_op.h"
#include "ops/math/softsign_op.h"
#include "ops/math/tanh_op.h"
#include "ops/math/thresholded_relu_op.h"

namespace tenon::ops {

// `p` are its parameters, in the order of the standard's attributes or inputs.
inline Result<ValueId> Activated(Rewriter& rewriter, ValueId x,
                                 std::string_view name,
                                 std::span<const float> p) {
  const auto is = [&](std::string_view candidate, size_t parameters) {
    return name == candidate && p.size() == parameters;
  };
  const auto apply = [&](const Op& op) { return rewriter.Emit(op, {x}); };
  const auto scaled = [&](const Op& op) {
    return Times(rewriter, rewriter.Emit(op, {Times(rewriter, x, p[1])}), p[0]);
  };
  if (is("", 0)) return x;
  if (is("HardSwish", 0)) return apply(HardSwishOp{});
  if (is("Relu", 0)) return apply(ReluOp{});
  if (is("Sigmoid", 0)) return apply(SigmoidOp{});
  if (is("Softplus", 0)) return apply(SoftplusOp{});
  if (is("Softsign", 0)) return apply(SoftsignOp{});
  if (is("Tanh", 0)) return apply(TanhOp{});
  if (is("Elu", 1)) return apply(EluOp{.alpha = p[0]});
  if (is("LeakyRelu", 1)) return apply(LeakyReluOp{.alpha = p[0]});
  if (is("ThresholdedRelu", 1)) return apply(ThresholdedReluOp{.alpha = p[0]});
  if (is("HardSigmoid", 2))
    return apply(HardSigmoidOp{.alpha = p[0], .beta = p[1]});
  if (is("Selu", 2)) return apply(SeluOp{.alpha = p[0], .gamma = p[1]});
  if (is("ParametricSoftplus", 2)) return scaled(SoftplusOp{});
  if (is("ScaledTanh", 2)) return scaled(TanhOp{});
  if (is("Clip", 2)) {
    return rewriter.Emit(ClipOp{}, {x, ScalarLike(rewriter, p[0], x),
                                    ScalarLike(rewriter, p[1], x)});
  }
  return Invalid("there is no activation \"", name, "\" with ", p.size(),
                 " parameter(s)");
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_NAMED_ACTIVATION_H_
