#include "ops/recurrent/cuda_recurrence.h"

namespace tenon::ops {

template <typename T>
using LSTMCuda = CudaRecurrentKernel<LSTMOp, T, kLstmCell>;

}  // namespace tenon::ops
