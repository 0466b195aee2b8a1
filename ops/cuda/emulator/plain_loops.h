// What cuBLASLt and cuDNN compute, by the definitions in their manuals.

#ifndef TENON_OPS_CUDA_EMULATOR_PLAIN_LOOPS_H_
#define TENON_OPS_CUDA_EMULATOR_PLAIN_LOOPS_H_

#include "ops/cuda/libraries.h"

namespace tenon::cuda {

// They do all of the work's fusion, on the thread that calls them.
void ComputePlainly(const ColumnMajorProduct& work,
                    const LibraryOperands& operands);
void ComputePlainly(const NhwcConvolution& work,
                    const LibraryOperands& operands);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_EMULATOR_PLAIN_LOOPS_H_
