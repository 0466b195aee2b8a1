#include "ops/recurrent/cuda_recurrence.h"
#include "ops/recurrent/lstm_op.h"

namespace tenon::ops {

template <typename T>
using LSTMCuda = CudaRecurrentKernel<LSTMOp, T, kLstmCell>;

}  // namespace tenon::ops
