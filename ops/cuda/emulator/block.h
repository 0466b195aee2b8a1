// Runs the threads of a kernel's blocks as fibers, on one thread of the host.

#ifndef TENON_OPS_CUDA_EMULATOR_BLOCK_H_
#define TENON_OPS_CUDA_EMULATOR_BLOCK_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/function_ref.h"

namespace tenon::emulator {

struct Running {
  unsigned block = 0;
  unsigned thread = 0;
  unsigned blocks = 0;
  unsigned threads = 0;
  void* dynamic_shared = nullptr;
};

inline Running running;

// Each warp goes as far as it can before the next starts, and the order of the
// warps changes from block to block, so that a missing barrier gives a wrong
// result. A barrier or a shuffle that some threads never reach ends the
// process.
void RunGrid(unsigned blocks, unsigned threads, size_t shared_bytes,
             FunctionRef<void()> kernel);

void WaitForBlock();

// A thread's asynchronous copies of 16 bytes. Each reaches its target only when
// its group is waited for, with at most `pending` later groups left.
void StartCopy(void* target, const void* bytes);
void CommitCopies();
void FinishCopies(unsigned pending);

inline constexpr size_t kMostExchangedBytes = 64;

// Waits for the whole warp. Returns the `bytes` that each lane gave, one after
// another. They last until this lane next waits.
const void* Exchange(unsigned mask, const void* own, size_t bytes);

// What all 32 lanes gave. Shuffles and matrix instructions are made of this.
template <typename T>
const T* FromAllLanes(const T& own, unsigned mask = ~0U) {
  static_assert(sizeof(T) <= kMostExchangedBytes);
  return static_cast<const T*>(Exchange(mask, &own, sizeof own));
}

}  // namespace tenon::emulator

#endif  // TENON_OPS_CUDA_EMULATOR_BLOCK_H_
