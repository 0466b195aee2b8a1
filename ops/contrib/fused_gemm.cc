#include <vector>

#include "ops/contrib/fused_gemm_op.h"
#include "ops/contrib/named_activation.h"
#include "ops/linalg/gemm_op.h"

namespace tenon::ops {

namespace {

GemmOp GemmOf(const FusedGemmOp& op) {
  GemmOp gemm;
  gemm.alpha = op.alpha;
  gemm.beta = op.beta;
  gemm.trans_a = op.trans_a;
  gemm.trans_b = op.trans_b;
  return gemm;
}

}  // namespace

Status InferFusedGemm(const Infer<FusedGemmOp>& node) {
  const GemmOp gemm = GemmOf(node.op);
  return GemmOp::kBehavior.relation(&gemm, node);
}

Result<ValueIds> ExpandFusedGemm(const Expansion<FusedGemmOp>& node,
                                 Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  std::vector<float> parameters;
  for (const auto& given :
       {op.activation_alpha, op.activation_beta, op.activation_gamma}) {
    if (given) parameters.push_back(*given);
  }
  const ValueId gemm = rewriter.Emit(GemmOf(op), {in.a, in.b, OrNone(in.c)});
  TENON_ASSIGN(const ValueId y,
               Activated(rewriter, gemm, op.activation, parameters));
  return ValueIds{y};
}

}  // namespace tenon::ops
