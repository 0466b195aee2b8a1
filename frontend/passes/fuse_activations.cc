#include "frontend/passes/fuse_activations.h"

#include <cmath>
#include <numbers>

#include "frontend/passes/pattern.h"
#include "ops/math/clip_op.h"
#include "ops/math/erf_op.h"
#include "ops/math/gelu_op.h"
#include "ops/math/hard_sigmoid_op.h"
#include "ops/math/hard_swish_op.h"
#include "ops/math/pow_op.h"
#include "ops/math/sigmoid_op.h"
#include "ops/math/swish_op.h"
#include "ops/math/tanh_op.h"

namespace tenon::passes {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

// The product of three factors, however it is bracketed.
Pattern Product(const Pattern& a, const Pattern& b, const Pattern& c) {
  return Either({(a * b) * c, (a * c) * b, a * (b * c)});
}

Rule Gelu() {
  const Pattern x = Any();
  const Pattern exact = Is<ops::ErfOp>(Either({x / sqrt2, x * (1 / sqrt2)}));

  constexpr double kCubic = 0.044715;
  const double slope = std::sqrt(2 / pi);
  const Pattern cube = Either({Is<ops::PowOp>(x, 3.0), x * x * x});
  const Pattern approximate = Is<ops::TanhOp>(Either({
      slope * (x + Either({kCubic * cube, kCubic * x * x * x})),
      Product(slope, x, 1.0 + Product(kCubic, x, x)),
  }));

  return {Product(0.5, x, 1.0 + Either({exact, approximate})),
          [=](const Match& match, Rewriter& rewriter) {
            using enum ops::GeluOp::Approximate;
            if (!IsFloat(match.fact(x).type.element)) return kNoValue;
            return rewriter.Emit(ops::GeluOp{match.Has(exact) ? kNone : kTanh},
                                 {match[x]});
          }};
}

Rule Swish() {
  const Pattern x = Any();
  const Pattern rate = AnyNumber();
  return {x * Is<ops::SigmoidOp>(Either({x, rate * x})),
          [=](const Match& match, Rewriter& rewriter) {
            const double alpha = match.Has(rate) ? match.number(rate) : 1;
            const ops::SwishOp swish = {static_cast<float>(alpha)};
            return swish.alpha == alpha ? rewriter.Emit(swish, {match[x]})
                                        : kNoValue;
          }};
}

Rule HardSwish() {
  const Pattern x = Any();
  const Pattern gate = Is<ops::HardSigmoidOp>(x);
  const Pattern sixths = Is<ops::ClipOp>(x + 3.0, 0.0, 6.0);
  return {Either({x * gate, x * sixths / 6.0, x * (sixths / 6.0),
                  Product(x, sixths, 1.0 / 6)}),
          [=](const Match& match, Rewriter& rewriter) {
            const ElementType type = match.fact(x).type.element;
            // An attribute holds a sixth only to the precision of float32.
            const bool fits =
                !match.Has(gate) ||
                (type != ElementType::kFloat64 &&
                 match.op<ops::HardSigmoidOp>(gate) ==
                     ops::HardSigmoidOp{.alpha = 1.0F / 6, .beta = 0.5});
            return IsFloat(type) && fits
                       ? rewriter.Emit(ops::HardSwishOp{}, {match[x]})
                       : kNoValue;
          }};
}

}  // namespace

Status FuseActivations(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context, {Gelu(), Swish(), HardSwish()});
}

}  // namespace tenon::passes
