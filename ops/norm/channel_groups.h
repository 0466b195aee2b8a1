// The relation of a group normalisation, for either place of the channel axis.

#ifndef TENON_OPS_NORM_CHANNEL_GROUPS_H_
#define TENON_OPS_NORM_CHANNEL_GROUPS_H_

#include "ops/core/definition.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

template <typename O>
Status InferGroupedChannels(const Infer<O>& node, Dim channels) {
  if (channels.is_number() && channels.number() % node.op.num_groups != 0) {
    return Invalid("cannot divide ", channels, " channels into ",
                   node.op.num_groups, " equal groups");
  }
  TENON_TRY(ExpectShape("scale", &node.in.scale, {channels}));
  TENON_TRY(ExpectShape("bias", &node.in.bias, {channels}));
  node.out.y.shape = node.in.x.shape;
  return Ok();
}

}  // namespace tenon::ops

#endif  // TENON_OPS_NORM_CHANNEL_GROUPS_H_
