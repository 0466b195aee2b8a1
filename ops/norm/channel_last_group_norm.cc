#include "ops/norm/channel_groups.h"
#include "ops/norm/channel_last_group_norm_op.h"

namespace tenon::ops {

Status InferChannelLastGroupNorm(const Infer<ChannelLastGroupNormOp>& node) {
  return InferGroupedChannels(node, node.in.x.dims().back());
}

}  // namespace tenon::ops
