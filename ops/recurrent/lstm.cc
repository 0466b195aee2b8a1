#include "ops/recurrent/layer.h"
#include "ops/recurrent/lstm_op.h"

namespace tenon::ops {

Status InferLSTM(const Infer<LSTMOp>& node) {
  return InferRecurrent(node, kLstmCell);
}

}  // namespace tenon::ops
