// Picks slices of a dense array by their positions along one axis.

#ifndef TENON_OPS_CPU_COPY_TAKE_H_
#define TENON_OPS_CPU_COPY_TAKE_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/base/shape.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// target[o][i][j] = source[o][positions[i]][j], where `source` has the shape
// `split`. Every position must be in [0, split.extent).
void Take(const std::byte* source, AxisSplit split, size_t element_size,
          std::span<const int64_t> positions, std::byte* target,
          ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_COPY_TAKE_H_
