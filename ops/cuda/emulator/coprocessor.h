// The process that plays the GPU. It is forked before main starts, so it has
// nothing that the host makes later, and the host cannot reach its memory. A
// kernel that is given the host's address, or host code that is given the
// GPU's, therefore crashes or reads rubbish.

#ifndef TENON_OPS_CUDA_EMULATOR_COPROCESSOR_H_
#define TENON_OPS_CUDA_EMULATOR_COPROCESSOR_H_

#include <cstddef>

#include "ops/cuda/emulator/command.h"

namespace tenon::emulator {

// Returns when they have run, or false if the process has crashed.
bool Execute(const Commands& commands);

// A block starts on a multiple of 256, as CUDA's do, and is followed as closely
// as that allows by a page that faults. No address is used twice.
struct GpuBlock {
  // Null if the GPU is full.
  static void* Reserve(size_t bytes);
  // Until this has run the block faults, and then it holds NaNs.
  static Commands Map(void* block);
  static Commands Release(void* block);
  static bool Holds(const void* address);
};

// Memory that both processes share.
struct PinnedBlock {
  static void* Allocate(size_t bytes);
  static void Free(void* block);
  static bool Holds(const void* address);
};

}  // namespace tenon::emulator

#endif  // TENON_OPS_CUDA_EMULATOR_COPROCESSOR_H_
