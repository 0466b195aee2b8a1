#include "ops/recurrent/cuda_recurrence.h"

namespace tenon::ops {

template <typename T>
using RNNCuda = CudaRecurrentKernel<RNNOp, T, kRnnCell>;

}  // namespace tenon::ops
