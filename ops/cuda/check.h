// The CUDA runtime's errors, as Statuses.

#ifndef TENON_OPS_CUDA_CHECK_H_
#define TENON_OPS_CUDA_CHECK_H_

#include <cuda_runtime.h>

#include <string_view>

#include "runtime/base/status.h"

namespace tenon::cuda {

// `doing` goes after "cannot", as in "start a kernel".
Status Check(cudaError_t result, std::string_view doing);

// For a destructor, which has nobody to tell. A fault that lasts is reported by
// the next call.
void Discard(cudaError_t result);

// The current GPU belongs to the caller's thread, so Tenon never changes it.
Status CheckCurrentGpu();

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_CHECK_H_
