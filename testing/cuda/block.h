// Runs the threads of a kernel's blocks as fibers, on one thread of the host.

#ifndef TENON_TESTING_CUDA_BLOCK_H_
#define TENON_TESTING_CUDA_BLOCK_H_

#include <cstdint>

#include "runtime/function_ref.h"

namespace tenon::launcher {

struct Running {
  unsigned block = 0;
  unsigned thread = 0;
};

inline Running running;

// Each warp goes as far as it can before the next starts, and the order of the
// warps changes from block to block, so that a missing barrier gives a wrong
// result. A barrier or a shuffle that some threads never reach ends the
// process.
void RunGrid(unsigned blocks, unsigned threads, FunctionRef<void()> kernel);

void WaitForBlock();

// Returns the value that `lane` gave.
uint64_t Shuffle(unsigned mask, uint64_t value, int lane);

}  // namespace tenon::launcher

#endif  // TENON_TESTING_CUDA_BLOCK_H_
