#include "frontend/passes/fuse_dense_splits.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "frontend/passes/dense_layer.h"
#include "frontend/passes/rewrite.h"
#include "ops/fused/linear_branch.h"
#include "ops/tensor/split_op.h"

namespace tenon::passes {
namespace {

// Nothing unless the node cuts its last axis into parts of known widths.
std::optional<std::vector<int64_t>> WidthsOf(const ir::Graph& graph,
                                             const ir::Node& node) {
  const auto* split = node.op.As<ops::SplitOp>();
  if (split == nullptr) return std::nullopt;
  const auto in = InputIds<ops::SplitOp>::Of(node.inputs);
  const Fact& whole = graph.fact(in.input);
  if (!whole.shape || split->axis.In(whole.rank()) + 1 != whole.rank() ||
      (in.split != kNoValue && !graph.fact(in.split).constant))
    return std::nullopt;
  std::vector<int64_t> widths;
  for (const ValueId output : node.outputs) {
    const std::optional<Dims>& shape = graph.fact(output).shape;
    if (!shape || !shape->back().is_number() || shape->back() == 0)
      return std::nullopt;
    widths.push_back(shape->back().number());
  }
  return widths;
}

// Gives the layer a branch for each width, by cutting its one branch's
// operands.
void CutBranch(DenseLayer& layer, const std::vector<int64_t>& widths,
               Rewriter& rewriter) {
  layer.FlattenWeights(rewriter);
  const auto branches = ops::BranchesOf(layer.in);
  for (size_t operand = 0; operand < branches[0].all().size(); ++operand) {
    const ValueId whole = *branches[0].all()[operand];
    if (whole == kNoValue) continue;
    ValueIds parts(widths.size(), whole);
    // One element serves every branch.
    if (rewriter.fact(whole).size() != 1) {
      const int64_t axis = whole == layer.in.w && !layer.op.transposed ? 1 : 0;
      parts =
          rewriter.Emit(ops::SplitOp{axis}, {whole, rewriter.Integers(widths)},
                        SmallVector<bool>(widths.size(), true));
    }
    for (size_t i = 0; i < widths.size(); ++i)
      *branches[i].all()[operand] = parts[i];
  }
}

}  // namespace

Status FuseDenseSplits(ir::Graph& graph, const PassContext& context) {
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    const ir::Node& split = graph.node(id);
    const auto widths = WidthsOf(graph, split);
    if (!widths || widths->size() < 2 || widths->size() > ops::kMostBranches)
      return Replacement();
    const ir::Value& whole = graph.value(split.inputs[0]);
    if (!whole.producer || whole.users.size() > 1 || whole.is_output)
      return Replacement();
    const ir::Node& source = graph.node(*whole.producer);
    std::optional<DenseLayer> layer = DenseLayer::Of(source, builder);
    const auto can_cut = [&](const ValueId* operand) {
      return *operand == kNoValue || graph.fact(*operand).constant;
    };
    if (!layer || layer->in.residual != kNoValue ||
        !std::ranges::all_of(ops::BranchesOf(layer->in)[0].all(), can_cut))
      return Replacement();
    builder.set_origin(source.origin);
    CutBranch(*layer, *widths, builder);
    return layer->Suits(context.target, builder)
               ? Replacement{layer->Emit(builder)}
               : Replacement();
  });
}

}  // namespace tenon::passes
