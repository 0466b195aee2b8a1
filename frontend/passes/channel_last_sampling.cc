#include "frontend/passes/channel_last_sampling.h"

#include <cstdint>

#include "frontend/passes/transpose_outlook.h"
#include "ops/image/grid_sample_op.h"

namespace tenon::passes {

std::optional<ops::ChannelLastGridSampleOp> ChannelLastSampling(
    const ir::Graph& graph, const ir::Node& node) {
  using Moved = ops::ChannelLastGridSampleOp;
  // With fewer channels, vectors along them gain too little.
  constexpr int64_t kFewestChannels = 8;
  const auto* op = node.op.As<ops::GridSampleOp>();
  if (op == nullptr || op->mode != ops::GridSampleOp::Mode::kLinear)
    return std::nullopt;
  for (const ValueId input : node.inputs) {
    const Fact& fact = graph.fact(input);
    if (fact.type.element != ElementType::kFloat32 || !fact.shape ||
        fact.rank() != 4)
      return std::nullopt;
  }
  const Dim channels = graph.fact(node.inputs[0]).dims()[1];
  if (!channels.is_number() || channels.number() < kFewestChannels ||
      !FollowsTranspose(graph, node.inputs[0]))
    return std::nullopt;
  return Moved{
      .padding_mode = static_cast<Moved::PaddingMode>(op->padding_mode),
      .align_corners = op->align_corners};
}

}  // namespace tenon::passes
