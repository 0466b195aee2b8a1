#include "ops/recurrent/layer.h"
#include "ops/recurrent/rnn_op.h"

namespace tenon::ops {

Status InferRNN(const Infer<RNNOp>& node) {
  return InferRecurrent(node, kRnnCell);
}

}  // namespace tenon::ops
