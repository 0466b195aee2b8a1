#include <cstdint>
#include <numeric>
#include <vector>

#include "ops/contrib/inverse_rms.h"
#include "ops/contrib/simplified_layer_normalization_op.h"
#include "ops/norm/rms_normalization_op.h"

namespace tenon::ops {

namespace {

Result<ValueId> InverseRootMeanSquare(const SimplifiedLayerNormalizationOp& op,
                                      ValueId x, Rewriter& rewriter) {
  constexpr int64_t kMostAxes = 64;
  const Fact& fact = rewriter.fact(x);
  int64_t first = op.axis.value();
  if (first >= 0 && fact.shape) first -= static_cast<int64_t>(fact.rank());
  if (first >= 0 || first < -kMostAxes)
    return Unsupported("for this axis, inv_std_var needs an X of known rank");
  std::vector<int64_t> axes(-first);
  std::iota(axes.begin(), axes.end(), first);
  return InverseRms(rewriter, x, axes, op.epsilon);
}

}  // namespace

Status InferSimplifiedLayerNormalization(
    const Infer<SimplifiedLayerNormalizationOp>& node) {
  TENON_TRY(InferBroadcastOnto(node, node.in.x, node.in.scale));
  if (Fact* inverse = node.out.inv_std_var) {
    const Dims& x = node.in.x.dims();
    inverse->shape.emplace(x.slice(0, node.op.axis.In(x.size())))
        .resize(x.size(), 1);
  }
  return Ok();
}

Result<ValueIds> ExpandSimplifiedLayerNormalization(
    const Expansion<SimplifiedLayerNormalizationOp>& node, Rewriter& rewriter) {
  ValueIds outputs = {
      rewriter.Emit(
          RMSNormalizationOp{.axis = node.op.axis, .epsilon = node.op.epsilon},
          {node.in.x, node.in.scale}),
      kNoValue};
  if (node.out.inv_std_var != nullptr) {
    TENON_ASSIGN(outputs[1],
                 InverseRootMeanSquare(node.op, node.in.x, rewriter));
  }
  return outputs;
}

}  // namespace tenon::ops
