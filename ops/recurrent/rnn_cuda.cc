#include "ops/recurrent/cuda_recurrence.h"
#include "ops/recurrent/rnn_op.h"

namespace tenon::ops {

template <typename T>
using RNNCuda = CudaRecurrentKernel<RNNOp, T, kRnnCell>;

}  // namespace tenon::ops
