// Moves the channel axis, around the channel-last operators that convolutions
// and pools expand to. Between two of those, the moves cancel.

#ifndef TENON_OPS_NN_CHANNEL_LAST_H_
#define TENON_OPS_NN_CHANNEL_LAST_H_

#include "ops/core/definition.h"
#include "ops/tensor/move_axis_op.h"

namespace tenon::ops {

inline ValueId ToChannelLast(Rewriter& rewriter, ValueId value) {
  return rewriter.Emit(MoveAxisOp{.source = 1, .destination = -1}, {value});
}

inline ValueId ToChannelFirst(Rewriter& rewriter, ValueId value) {
  return rewriter.Emit(MoveAxisOp{.source = -1, .destination = 1}, {value});
}

}  // namespace tenon::ops

#endif  // TENON_OPS_NN_CHANNEL_LAST_H_
