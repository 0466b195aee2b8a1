#include "frontend/passes/fuse_gelu.h"

#include <cmath>
#include <numbers>

#include "frontend/passes/pattern.h"
#include "ops/math/erf_op.h"
#include "ops/math/gelu_op.h"
#include "ops/math/pow_op.h"
#include "ops/math/tanh_op.h"

namespace tenon::passes {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

// The product of three factors, however it is bracketed.
Pattern Product(const Pattern& a, const Pattern& b, const Pattern& c) {
  return Either({(a * b) * c, (a * c) * b, a * (b * c)});
}

}  // namespace

Status FuseGelu(ir::Graph& graph, const Context& context) {
  const Pattern x = Any();
  const Pattern exact = Is<ops::ErfOp>(Either({x / sqrt2, x * (1 / sqrt2)}));

  constexpr double kCubic = 0.044715;
  const double slope = std::sqrt(2 / pi);
  const Pattern cube = Either({Is<ops::PowOp>(x, 3.0), x * x * x});
  const Pattern approximate = Is<ops::TanhOp>(Either({
      slope * (x + Either({kCubic * cube, kCubic * x * x * x})),
      Product(slope, x, 1.0 + Product(kCubic, x, x)),
  }));

  const auto fuse = [&](const Match& match, Rewriter& rewriter) {
    using enum ops::GeluOp::Approximate;
    if (!IsFloat(match.fact(x).type.element)) return kNoValue;
    return rewriter.Emit(ops::GeluOp{match.Has(exact) ? kNone : kTanh},
                         {match[x]});
  };
  return ApplyRules(
      graph, context,
      {{Product(0.5, x, 1.0 + Either({exact, approximate})), fuse}});
}

}  // namespace tenon::passes
