#include "frontend/passes/split_batch_norm.h"

#include <cmath>
#include <vector>

#include "frontend/passes/constants.h"
#include "frontend/passes/pattern.h"
#include "frontend/passes/transpose_outlook.h"
#include "ops/linalg/gemm_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/math/add_op.h"
#include "ops/math/mul_op.h"
#include "ops/norm/batch_normalization_op.h"

namespace tenon::passes {

Status SplitBatchNorm(ir::Graph& graph, const PassContext& context) {
  const Pattern x = Any();
  const Pattern scale = AnyConstant();
  const Pattern bias = AnyConstant();
  const Pattern mean = AnyConstant();
  const Pattern variance = AnyConstant();
  const Pattern norm =
      Is<ops::BatchNormalizationOp>(x, scale, bias, mean, variance);

  const auto split = [&](const Match& match, Rewriter& rewriter) {
    const auto& op = match.op<ops::BatchNormalizationOp>(norm);
    const Fact& input = match.fact(x);
    const ir::Node* source = graph.producer(match[x]);
    if (op.training_mode || input.type.element != ElementType::kFloat32 ||
        !input.shape || input.rank() < 2 || source == nullptr ||
        !(FollowsTranspose(graph, match[x]) || source->op.Is<ops::GemmOp>() ||
          source->op.Is<ops::MatMulOp>()) ||
        !match.fact(norm).shape) {
      return kNoValue;
    }
    const std::vector<double> scales = *Numbers(match.fact(scale));
    const std::vector<double> biases = *Numbers(match.fact(bias));
    const std::vector<double> means = *Numbers(match.fact(mean));
    const std::vector<double> variances = *Numbers(match.fact(variance));
    // Otherwise a wrong number of channels might broadcast, and not be refused.
    if (input.dims()[1] != std::ssize(scales)) return kNoValue;

    std::vector<float> factors;
    std::vector<float> shifts;
    for (size_t i = 0; i < scales.size(); ++i) {
      const double factor = scales[i] / std::sqrt(variances[i] + op.epsilon);
      factors.push_back(static_cast<float>(factor));
      shifts.push_back(static_cast<float>(biases[i] - means[i] * factor));
    }
    Shape shape(input.rank() - 1, 1);
    shape[0] = std::ssize(scales);
    const ValueId scaled = rewriter.Emit(
        ops::MulOp{},
        {match[x], rewriter.Constant(Tensor::Of(shape, factors))});
    return rewriter.Emit(
        ops::AddOp{}, {scaled, rewriter.Constant(Tensor::Of(shape, shifts))});
  };
  return ApplyRules(graph, context, {{norm, split}});
}

}  // namespace tenon::passes
