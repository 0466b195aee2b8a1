// The second half of ScatterElements and ScatterND: writes or combines slices
// at positions that have been checked.

#ifndef TENON_OPS_INDEX_CPU_SCATTER_H_
#define TENON_OPS_INDEX_CPU_SCATTER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/shared/scatter_reduction.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

struct Scattering {
  uint64_t ScratchBytes() const;

  // `updates` has one slice for each position. They apply in order, so without
  // a reduction the last for a position wins. `output` may be the memory of
  // `data`.
  void Run(std::span<const int64_t> positions, Tensor& output,
           std::byte* scratch, ThreadPool& pool) const;

  const Tensor& data;
  const Tensor& updates;
  ScatterReduction reduction;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_INDEX_CPU_SCATTER_H_
