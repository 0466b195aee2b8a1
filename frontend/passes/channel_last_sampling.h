// Which GridSamples gain by the channel-last kernel.

#ifndef TENON_FRONTEND_PASSES_CHANNEL_LAST_SAMPLING_H_
#define TENON_FRONTEND_PASSES_CHANNEL_LAST_SAMPLING_H_

#include <optional>

#include "frontend/passes/pass.h"
#include "ops/image/channel_last_grid_sample_op.h"

namespace tenon::passes {

// Nothing for any other node.
std::optional<ops::ChannelLastGridSampleOp> ChannelLastSampling(
    const ir::Graph& graph, const ir::Node& node);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_CHANNEL_LAST_SAMPLING_H_
