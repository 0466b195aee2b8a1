#include "ops/recurrent/cuda_recurrence.h"
#include "ops/recurrent/gru_op.h"

namespace tenon::ops {

template <typename T>
using GRUCuda = CudaRecurrentKernel<GRUOp, T, kGruCell>;

}  // namespace tenon::ops
